import { formatKey } from "@tfwalk/core/addresses/instance";
import { literalKey } from "@tfwalk/core/addresses/parse-instance";
import { subjectOf } from "@tfwalk/core/addresses/subject";
import { environmentOf } from "@tfwalk/core/config/context";
import type { Config } from "@tfwalk/core/config/model";
import { isLone } from "@tfwalk/core/schemas/parts";
import { realBody } from "@tfwalk/core/schemas/real-body";
import { nestedIn, type AttributeSchema, type BlockSchema } from "@tfwalk/core/schemas/schema";
import { hideLikelySecrets, isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import { isWriteOnly } from "@tfwalk/core/walk/resources/compare";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Scope } from "@tfwalk/hcl/eval/scope";
import type { Body, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import type { Data } from "@tfwalk/hcl/values/data";
import { present, unlessEmpty, type Json, type ValueWriter } from "./values";

/** Writes expressions as OpenTofu's JSON has them: a constant's value, or what the expression refers to. */
export class ExpressionWriter {
  readonly #values: ValueWriter;
  readonly #scope: Scope;

  constructor(config: Config, values: ValueWriter) {
    this.#values = values;
    this.#scope = basicScope(
      environmentOf(config, () => undefined),
      new Map(),
    );
  }

  /** With `isSecret`, a constant is left out unless secrets are asked for. So is one that is masked where it is written. */
  expression(expression: Expression, isSecret = false): Json {
    const references: string[] = [];
    let isConstant = true;
    const note = (traversal?: Traversal): void => {
      isConstant = false;
      if (traversal !== undefined) references.push(...prefixesOf(traversal));
    };
    visitUses(expression, { traversal: note, call: () => note() });
    const isHidden = !this.#values.showSensitive && (isSecret || isMasked(expression.range));
    const { value, diagnostics } =
      (isConstant as boolean) && !isHidden ? evaluate(expression, this.#scope) : { value: undefined, diagnostics: [] };
    const constant =
      value === undefined || hasErrors(diagnostics) ? undefined : this.#values.data(hideLikelySecrets(value, ""));
    return present({ constant_value: constant, references: unlessEmpty(references) });
  }

  /** As in OpenTofu, `dynamic` blocks are left out. With no schema, each type of nested block is taken for a list. */
  body(written: Body, schema: BlockSchema | undefined, resourceType = ""): Json {
    const { attributes, blocks } = schema === undefined ? written : realBody(written, schema);
    const members = new Map<string, Data>();
    for (const { name, expression } of attributes) {
      const attribute = schema?.attributes.get(name);
      const isSecret =
        attribute === undefined ? isLikelySecret(name, resourceType) || isWriteOnly(name) : holdsSecret(attribute);
      members.set(name, this.expression(expression, isSecret));
    }
    for (const type of new Set(blocks.map((block) => block.type).filter((name) => name !== "dynamic"))) {
      const nested = schema && nestedIn(schema, type);
      const alike = blocks.filter((block) => block.type === type);
      const bodies = alike.map(({ body }) => this.body(body, nested?.schema));
      if (nested?.nesting === "map")
        members.set(type, Object.fromEntries(alike.map(({ labels }, at) => [labels[0] ?? "", bodies[at] ?? {}])));
      else members.set(type, nested !== undefined && isLone(nested) ? (bodies[0] ?? {}) : bodies);
    }
    return Object.fromEntries(members);
  }
}

function holdsSecret({ sensitive, writeOnly, nested }: AttributeSchema): boolean {
  return sensitive === true || writeOnly === true || [...(nested?.schema.attributes.values() ?? [])].some(holdsSecret);
}

export function isMasked({ source, start, end, text }: Range): boolean {
  const lines = Array.from({ length: end.line - start.line + 1 }, (_, at) => source.lineText(start.line + at));
  const shown = lines
    .join("\n")
    .slice(start.column - 1, lines.join("\n").length - (lines.at(-1)?.length ?? 0) + end.column - 1);
  return shown !== text.replaceAll("\r\n", "\n");
}

/** The reference, and then each shorter one down to its subject. */
function prefixesOf(traversal: Traversal): string[] {
  const { name, steps } = traversal;
  const meaning = subjectOf(traversal);
  const spelt = steps.map((step) => (step.kind === "attribute" ? `.${step.name}` : formatKey(literalKey(step.key))));
  const subject = meaning.kind === "declared" ? meaning.subject.kind : undefined;
  const isKeyedCall = name === "module" && steps[1]?.kind === "index" && subject === "module-output";
  const shortest = name === "self" ? 0 : name === "data" || name === "ephemeral" || isKeyedCall ? 2 : 1;
  return Array.from(
    { length: Math.max(spelt.length - shortest + 1, 0) },
    (_, at) => name + spelt.slice(0, spelt.length - at).join(""),
  );
}
