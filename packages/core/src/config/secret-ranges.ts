import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { walk, type Syntax } from "@tfwalk/hcl/syntax/walk";
import { expressionsOf } from "./expressions";
import type { Config, Module, Variable } from "./model";
import { isSecret } from "./secrets";

// What is masked wherever a line is quoted. It goes by syntax, and follows no value through a local. It searches whole
// files, since a declaration that is overridden or repeated is in no module, yet its line can be quoted.

const CREDENTIALS_IN_URL = /:\/\/[^/]*@|[?&](?!ref=|depth=)\w+=/;

/** Every secret in the files of a configuration. */
export function secretRanges(config: Config): Range[] {
  const files = [...modulesOf(config)].flatMap((module) => module.files);
  return [...files.flatMap(ownSecrets), ...declaredSecrets(config)];
}

/** The secrets that one file gives away by itself: in `sensitive()`, and in a key provider. */
export function ownSecrets(file: Body): Range[] {
  const secrets: Syntax[] = [];
  const note = (isFound: boolean, syntax: Syntax): boolean => {
    if (isFound) secrets.push(syntax);
    return !isFound;
  };
  walk(file, {
    block: (block) => note(block.type === "key_provider", block),
    expression: (part) => part.kind !== "call" || note(/^(core::)?sensitive$/.test(part.name), part),
  });
  return secrets.flatMap(literalsIn);
}

/** The literals that are secret because a declaration says so. That declaration may be in another file. */
export function declaredSecrets(config: Config): Range[] {
  const secrets = new Set<Syntax>();
  const addValues = (attributes: readonly Attribute[], { variables }: Module): void => {
    for (const attribute of attributes) {
      const variable = variables.get(attribute.name);
      if (variable !== undefined && isSecret(variable)) secrets.add(attribute);
    }
  };
  for (const { attributes } of config.inputs.files) addValues(attributes, config.root.module);
  for (const { module, caller } of config.modules.values()) {
    if (caller === undefined || !factsOf(module).hasSecretVariable) continue;
    addValues([...caller.call.arguments.values()], module);
    for (const { body } of factsOf(caller.tree.module).calls.get(caller.call.name) ?? [])
      addValues(body.attributes, module);
  }
  return [...[...modulesOf(config)].flatMap((module) => factsOf(module).secrets), ...[...secrets].flatMap(literalsIn)];
}

interface ModuleFacts {
  readonly hasSecretVariable: boolean;
  /** Its module blocks, those of override files included, by name. */
  readonly calls: ReadonlyMap<string | undefined, readonly Block[]>;
  /** The secrets that do not depend on who calls it. */
  readonly secrets: readonly Range[];
}

/** Many roots may share a module, so each is searched once. */
const knownFacts = new WeakMap<Module, ModuleFacts>();

function factsOf(module: Module): ModuleFacts {
  const known = knownFacts.get(module);
  if (known !== undefined) return known;
  const variables = [...module.variables.values()].filter(isSecret);
  // An edge may point at a variable's header. On one line, that would show the keys of its default as well.
  const oneLiners = variables.flatMap(({ default: value, extent }) =>
    value === undefined || extent.text.includes("\n") ? [] : extent,
  );
  const secrets = [...oneLiners, ...[...secretsIn(module, variables)].flatMap(literalsIn)];
  const facts = { hasSecretVariable: variables.length > 0, calls: callBlocks(module), secrets };
  knownFacts.set(module, facts);
  return facts;
}

function modulesOf({ modules }: Config): Set<Module> {
  return new Set(Array.from(modules.values(), (tree) => tree.module));
}

function callBlocks({ files }: Module): Map<string | undefined, Block[]> {
  const byName = new Map<string | undefined, Block[]>();
  for (const block of files.flatMap(({ blocks }) => blocks.filter(({ type }) => type === "module"))) {
    byName.set(block.labels[0], [...(byName.get(block.labels[0]) ?? []), block]);
  }
  return byName;
}

function* secretsIn({ files, variables, outputs }: Module, secretVariables: readonly Variable[]): Iterable<Syntax> {
  for (const variable of secretVariables) {
    // A validation's message is shown whenever it fails, so there is no point in masking it.
    const messages = new Set<Syntax>(variable.validations.map(({ errorMessage }) => errorMessage));
    for (const { syntax } of expressionsOf(variable)) if (!messages.has(syntax)) yield syntax;
  }
  const mayHoldOne = ({ type }: Block): boolean => type === "module" || type === "variable" || type === "output";
  for (const { type, labels, body } of files.flatMap(({ blocks }) => blocks.filter(mayHoldOne))) {
    if (type === "module") {
      yield* body.attributes.filter(({ name, range }) => name === "source" && CREDENTIALS_IN_URL.test(range.text));
    } else {
      const declaration = (type === "variable" ? variables : outputs).get(labels[0] ?? "");
      if (declaration === undefined || !isSecret(declaration)) continue;
      yield* body.attributes.filter(({ name }) => name === "default" || name === "value");
    }
  }
}

function literalsIn(secret: Syntax): Range[] {
  const ranges: Range[] = [];
  walk(secret, {
    expression({ kind, range }) {
      if (kind === "string" || kind === "number") ranges.push(range);
    },
  });
  return ranges;
}
