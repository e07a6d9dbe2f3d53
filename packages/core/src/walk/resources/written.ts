import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { objectValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import type { Resource } from "../../config/model";
import { bodyValue, evaluateBody } from "../../evaluation/body";
import type { InstanceScope } from "../../evaluation/instance-scope";
import { decodeBody, type DecodeOptions } from "../../schemas/decode";
import { changeParts } from "../../schemas/parts";
import type { ResourceSchema } from "../../schemas/schema";
import { markSensitive, pathsUnder } from "../../state/paths";
import { markSecretAttributes } from "./decide";
import type { InstanceFacts, Written } from "./outcome";

export function decodeOptions(scope: InstanceScope, allowsEphemeral = false): DecodeOptions {
  return {
    evaluate: (expression, iterators) =>
      (iterators === undefined ? scope : scope.with({ iterators })).evaluate(expression),
    steps: scope.environment.limits.steps,
    allowsEphemeral,
  };
}

/** Evaluates a resource's body, and adds what is wrong with it to `diagnostics`. */
export function evaluateWritten(
  { body, address }: Resource,
  schema: ResourceSchema | undefined,
  scope: InstanceScope,
  diagnostics: Diagnostic[],
): Written {
  if (schema === undefined) {
    const evaluated = evaluateBody(body, scope);
    for (const diagnostic of evaluated.diagnostics) diagnostics.push(diagnostic);
    return { kind: "plain", body: evaluated.body };
  }
  const decoded = decodeBody(body, schema.block, decodeOptions(scope, address.mode === "ephemeral"));
  for (const diagnostic of decoded.diagnostics) diagnostics.push(diagnostic);
  return { kind: "typed", schema, config: decoded.value };
}

/** An object of the arguments and nested blocks that the block has, with every secret among them marked. */
export function shownArguments({ written, stored, resource }: InstanceFacts): Value {
  const value =
    written.kind === "plain" ? bodyValue(written.body) : onlyWritten(resource.body, markSecretAttributes(written));
  return changeParts(value, (part, name) =>
    markSensitive(part, pathsUnder(stored?.sensitivePaths ?? [], String(name))),
  );
}

function onlyWritten({ attributes, blocks }: Body, config: MappingValue): Value {
  const types = blocks.map(({ type, labels }) => (type === "dynamic" ? labels[0] : type));
  const names = new Set([...attributes.map(({ name }) => name), ...types]);
  return objectValue(new Map([...config.entries].filter(([name]) => names.has(name))));
}
