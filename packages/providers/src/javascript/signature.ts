import { parse, type Spec } from "comment-parser";
import type { ProviderFunction, ProviderParameter } from "@tfwalk/core/providers/provider";
import type { Type } from "@tfwalk/hcl/values/type";
import { typesEqual } from "@tfwalk/hcl/values/type-compare";
import { typeFromJsDoc } from "./jsdoc-type";
import { parametersOf, type ParameterSyntax } from "./library-syntax";
import type { Registration } from "./runtime";

export interface Signature extends Omit<ProviderFunction, "call"> {
  /** The parameters that may be left out. The protocol has no such thing, so `variadic` stands for them. */
  readonly optional: readonly ProviderParameter[];
  /** Why parameters that JSDoc calls optional must be given all the same. */
  readonly notOptional?: string | undefined;
}

/** The function's own parameters, with the types and descriptions of its JSDoc comment. Throws a ValueError. */
export function signatureOf({ source, comment }: Registration): Signature {
  const [block] = parse(comment?.replace(/\r\n?/g, "\n") ?? "", { spacing: "preserve" });
  const tags = block?.tags ?? [];
  const syntax = parametersOf(source);
  const tagFor = matchTags(tags, syntax);
  const parameters = syntax.map((parameter, index) => describeParameter(parameter, index, tagFor(parameter, index)));
  const variadic = syntax.at(-1)?.rest === true ? parameters.pop() : undefined;
  const isOptional = syntax.map((parameter, index) => {
    const tag = tagFor(parameter, index);
    return !parameter.rest && tag !== undefined && (tag.optional || tag.type.endsWith("="));
  });
  const deprecated = tags.find(({ tag }) => tag === "deprecated");
  return {
    description: textOrNothing(block?.description),
    deprecation: deprecated && (textOrNothing(`${deprecated.name} ${deprecated.description}`) ?? "It is deprecated."),
    ...withOptional(parameters, variadic, isOptional),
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
    type: rest ? restType(tag?.type ?? "") : typeFromJsDoc(tag?.type.replace(/=$/, "") ?? ""),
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

function withOptional(
  parameters: readonly ProviderParameter[],
  variadic: ProviderParameter | undefined,
  isOptional: readonly boolean[],
): Pick<Signature, "parameters" | "variadic" | "optional" | "notOptional"> {
  const first = isOptional.indexOf(true);
  const optional = first < 0 ? [] : parameters.slice(first);
  const [one] = optional;
  if (one === undefined) return { parameters, variadic, optional };
  let notOptional: string | undefined;
  if (isOptional.includes(false, first)) notOptional = "a parameter that is not optional follows it";
  else if (optional.some(({ type }) => !typesEqual(type, one.type)))
    notOptional = "a function's optional parameters must all have one type";
  if (notOptional !== undefined)
    return { parameters, variadic, optional: [], notOptional: `${one.name} must be given, because ${notOptional}` };
  const name = optional.map((parameter) => parameter.name).join(", ");
  return { parameters: parameters.slice(0, first), variadic: { ...one, name }, optional };
}
