import { lazy } from "@tfwalk/hcl/lazy";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import type { Decoder } from "../decoding/decoder";
import { fitDefault } from "./blocks/variable";
import type { Action, ModuleCall, Output, ProviderBlock, Resource, Variable } from "./model";

/** Gives `base` what an override file wrote in `block`, which decodes to `override`. */
export type Merge<T> = (base: T, override: T, block: Block, decoder: Decoder) => T;

// Freezing would walk all the syntax that a declaration holds.
const immer = lazy(() => new (require("immer") as typeof import("immer")).Immer({ autoFreeze: false }));

export const mergeVariable: Merge<Variable> = (base, override, block, decoder) => {
  const ifWritten = whereWritten(block.body);
  const merged = amended(base, {
    constraint: override.constraint,
    default: override.default,
    description: override.description,
    deprecated: override.deprecated,
    constant: override.constant,
    nullable: ifWritten("nullable", override.nullable),
    sensitive: ifWritten("sensitive", override.sensitive),
    ephemeral: ifWritten("ephemeral", override.ephemeral),
  });
  // The type and the default may now come from different files.
  return amended(merged, { default: merged.default && fitDefault(merged, merged.default, block.range, decoder) });
};

export const mergeOutput: Merge<Output> = (base, override, block) => {
  const ifWritten = whereWritten(block.body);
  return amended(base, {
    value: ifWritten("value", override.value),
    constraint: override.constraint,
    description: override.description,
    deprecated: override.deprecated,
    sensitive: ifWritten("sensitive", override.sensitive),
    ephemeral: ifWritten("ephemeral", override.ephemeral),
  });
};

export const mergeProvider: Merge<ProviderBlock> = (base, override) =>
  amended(base, { body: mergeBodies(base.body, override.body), version: override.version });

export const mergeModuleCall: Merge<ModuleCall> = (base, override, block, decoder) => {
  warnOfIgnored(block, decoder);
  return amended(base, {
    ...mergeRepetition(base, override),
    source: whereWritten(block.body)("source", override.source),
    version: override.version,
    arguments: new Map([...base.arguments, ...override.arguments]),
    providers: unlessEmpty(override.providers),
  });
};

export const mergeResource: Merge<Resource> = (base, override, block, decoder) => {
  warnOfIgnored(block, decoder);
  const inLifecycle = whereWritten(lifecycleOf(block));
  const { ignoreChanges } = override;
  const merged = amended(base, {
    ...mergeRepetition(base, override),
    body: mergeBodies(base.body, override.body),
    provider: whereWritten(block.body)("provider", override.provider),
    preventDestroy: inLifecycle("prevent_destroy", override.preventDestroy),
    createBeforeDestroy: inLifecycle("create_before_destroy", override.createBeforeDestroy),
    createBeforeDestroyRange: override.createBeforeDestroyRange,
    ignoreChanges: base.ignoreChanges === "all" || ignoreChanges === "all" ? "all" : unlessEmpty(ignoreChanges),
    connection: override.connection,
    provisioners: unlessEmpty(override.provisioners),
    skipDestroy: inLifecycle("destroy", override.skipDestroy),
    actionTriggers: unlessEmpty(override.actionTriggers),
  });
  return { ...merged, preventDestroyIf: (inLifecycle("prevent_destroy", override) ?? base).preventDestroyIf };
};

export const mergeAction: Merge<Action> = (base, override, block) =>
  amended(base, {
    config: base.config && override.config ? mergeBodies(base.config, override.config) : override.config,
    repetition: override.repetition,
    provider: whereWritten(block.body)("provider", override.provider),
  });

/** A copy of `base` with the changes that are not undefined. */
function amended<T extends object>(base: T, changes: Partial<T>): T {
  const defined = Object.entries(changes).filter(([, value]) => value !== undefined);
  return immer().produce(base, (draft: object) => void Object.assign(draft, Object.fromEntries(defined)));
}

function whereWritten(body: Body | undefined): <T>(name: string, value: T) => T | undefined {
  return (name, value) => (body?.attributes.some((attribute) => attribute.name === name) === true ? value : undefined);
}

function unlessEmpty<T>(items: readonly T[]): readonly T[] | undefined {
  return items.length > 0 ? items : undefined;
}

function lifecycleOf(block: Block): Body | undefined {
  return block.body.blocks.find(({ type }) => type === "lifecycle")?.body;
}

function warnOfIgnored(block: Block, decoder: Decoder): void {
  for (const { name, range } of lifecycleOf(block)?.attributes ?? []) {
    if (name !== "enabled" && name !== "replace_triggered_by") continue;
    const detail = `OpenTofu ignores ${name} in an override file, and so does tfwalk. Move it to the original block.`;
    decoder.warn("Override has no effect", detail, range);
  }
}

type Repeated = Pick<Resource, "repetition" | "foreign">;

/** Where the two files repeat in different ways, `count` wins, but the references of both still count. */
function mergeRepetition(base: Repeated, override: Repeated): Repeated {
  const foreign = [...base.foreign, ...override.foreign];
  const [old, added] = [base.repetition, override.repetition];
  if (added === undefined || added.kind === "enabled") return { repetition: old, foreign };
  if (old === undefined || old.kind === added.kind) return { repetition: added, foreign };
  const [repetition, { kind, expression }] = old.kind === "count" ? [old, added] : [added, old];
  const unused: Attribute = { name: kind, expression, range: expression.range };
  return { repetition, foreign: [...foreign, unused] };
}

/** An argument replaces its namesake, and a nested block replaces all the blocks of its type, `dynamic` ones too. */
function mergeBodies(base: Body, override: Body): Body {
  const typeOf = ({ type, labels }: Block): string => (type === "dynamic" ? (labels[0] ?? type) : type);
  // JSON does not tell a nested block from an argument, so one name replaces either.
  const replaced = new Set([...override.attributes.map(({ name }) => name), ...override.blocks.map(typeOf)]);
  return amended(base, {
    attributes: [...base.attributes.filter(({ name }) => !replaced.has(name)), ...override.attributes],
    blocks: [...base.blocks.filter((block) => !replaced.has(typeOf(block))), ...override.blocks],
  });
}
