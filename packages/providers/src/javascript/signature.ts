import type { ProviderFunction, ProviderParameter } from "@tfwalk/core/providers/provider";
import type { Type } from "@tfwalk/hcl/values/type";
import { parse, type Spec } from "comment-parser";
import { typeFromJsDoc } from "./jsdoc-type";
import { parametersOf, type ParameterSyntax } from "./library-syntax";
import type { Registration } from "./runtime";

export type Signature = Omit<ProviderFunction, "call">;

/** The function's own parameters, with the types and descriptions of its JSDoc comment. Throws a ValueError. */
export function signatureOf({ source, comment }: Registration): Signature {
  const [block] = parse(comment?.replace(/\r\n?/g, "\n") ?? "", { spacing: "preserve" });
  const tags = block?.tags ?? [];
  const syntax = parametersOf(source);
  const tagFor = matchTags(tags, syntax);
  const parameters = syntax.map((parameter, index) => describeParameter(parameter, index, tagFor(parameter, index)));
  const variadic = syntax.at(-1)?.rest === true ? parameters.pop() : undefined;
  const deprecated = tags.find(({ tag }) => tag === "deprecated");
  return {
    description: textOrNothing(block?.description),
    deprecation: deprecated && (textOrNothing(`${deprecated.name} ${deprecated.description}`) ?? "It is deprecated."),
    parameters,
    variadic,
    returns: typeFromJsDoc(tags.find(({ tag }) => tag === "returns" || tag === "return")?.type ?? ""),
  };
}

/** A tag goes to the parameter that it names, or else to the one in its position. */
function matchTags(
  tags: readonly Spec[],
  parameters: readonly ParameterSyntax[],
): (parameter: ParameterSyntax, index: number) => Spec | undefined {
  const names = new Set(parameters.map(({ name }) => name));
  // `@param options.name` describes a part of a parameter.
  const inOrder = tags.filter(({ tag, name }) => tag === "param" && !/\w(\[\])?\.\w/.test(name));
  const byName = new Map<string | undefined, Spec>(inOrder.map((tag) => [tag.name, tag]));
  return ({ name }, index) => byName.get(name) ?? (names.has(inOrder[index]?.name) ? undefined : inOrder[index]);
}

function describeParameter({ name, rest }: ParameterSyntax, index: number, tag: Spec | undefined): ProviderParameter {
  return {
    name: name ?? textOrNothing(tag?.name) ?? `argument${index + 1}`,
    type: rest ? restType(tag?.type ?? "") : typeFromJsDoc(tag?.type ?? ""),
    description: textOrNothing(tag?.description.replace(/^\s*-\s/, "")),
    allowNull: true,
  };
}

/** A rest parameter is documented as `...T` or as `T[]`. */
function restType(text: string): Type {
  if (text.startsWith("...")) return typeFromJsDoc(text.slice(3));
  const type = typeFromJsDoc(text);
  return type.kind === "list" ? type.element : type;
}

function textOrNothing(text = ""): string | undefined {
  return text.trim() === "" ? undefined : text.trim();
}
