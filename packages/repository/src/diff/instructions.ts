import { withoutKeys } from "@tfwalk/core/addresses/contains";
import { formatInstance, inModule } from "@tfwalk/core/addresses/instance";
import { formatProviderReference, formatProviderSource } from "@tfwalk/core/addresses/provider";
import { formatReferenceable } from "@tfwalk/core/addresses/reference";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type {
  Condition,
  Import,
  ModuleTree,
  ProviderReference,
  Provisioner,
  Resource,
} from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import { traversalsIn } from "@tfwalk/core/decoding/names";
import { scan } from "@tfwalk/core/references/scan";
import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import type { Block, Expression } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { boolValue, objectValue, stringValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import type { Names } from "../evaluation/bindings";
import { meaningOf } from "../evaluation/meaning";
import type { ModuleFrame } from "../symbolic/module-frame";
import type { ResourceEntry } from "../symbolic/side";
import { computed, keyOf } from "../symbolic/terms";
import { writtenIn, type Written } from "./written";

/** What a block tells OpenTofu itself, as opposed to the arguments that a provider gets. */
export interface Instructions {
  readonly values: Record<string, Value | undefined>;
  readonly written: Record<string, readonly Written[]>;
}

/** The later address of a block or a module call. */
export type Renaming = (address: string) => string;

const STAND_INS: Names = new Map(
  ["self", "each", "count"].map((text) => [text, computed({ operator: text, operands: [], text })]),
);
/** These are compared elsewhere, or by value. */
const OTHER_SETTINGS = ["required_providers", "backend", "cloud", "encryption"];

/** With `inherits`, it waits for what the calls around it wait for, as it must to be compared across modules. */
export function ofResource(entry: ResourceEntry, renamed: Renaming, inherits: boolean): Instructions {
  const { resource, frame, instance } = entry;
  const names = new Map([...STAND_INS, ...instance.names]);
  const waits = addressesIn(frame.tree, resource.dependsOn, renamed);
  for (let { caller } = frame.tree; inherits && caller !== undefined; { caller } = caller.tree)
    waits.push(...addressesIn(caller.tree, caller.call.dependsOn, renamed));
  const { ignoreChanges, preventDestroyIf, connection } = resource;
  const trigger = (syntax: Expression): Written => ({
    syntax,
    identity: () => [...addressesIn(frame.tree, [syntax], renamed), keyOf(frame.evaluate(syntax, names))].join(),
  });
  return {
    values: {
      provider: stringValue(providerOf(frame.tree, resource.provider)),
      depends_on: sorted(waits),
      create_before_destroy: boolValue(resource.createBeforeDestroy),
      prevent_destroy: preventDestroyIf ? frame.evaluate(preventDestroyIf) : boolValue(resource.preventDestroy),
      destroy: boolValue(!resource.skipDestroy),
      ignore_changes: ignoreChanges === "all" ? stringValue("all") : sorted(ignoreChanges.map(pathOf)),
      connection: connection && frame.body(connection, names),
      provisioner: provisionersOf(frame, names, resource.provisioners),
      action_trigger: listOf(
        resource.actionTriggers.map(({ events, condition, actions }) =>
          present({
            events: sorted(events),
            condition: condition && frame.evaluate(condition, names),
            actions: listOf(actions.map(({ range }) => stringValue(range.text))),
          }),
        ),
      ),
    },
    written: {
      replace_triggered_by: resource.replaceTriggeredBy.map(trigger),
      precondition: conditionsOf(frame, names, resource.preconditions),
      postcondition: conditionsOf(frame, names, resource.postconditions),
    },
  };
}

/** Whether a block has instructions that may read `each` or `count`. */
export function variesByInstance(resource: Resource): boolean {
  const { provisioners, actionTriggers, replaceTriggeredBy, preconditions, postconditions } = resource;
  const lists = [provisioners, actionTriggers, replaceTriggeredBy, preconditions, postconditions];
  return resource.connection !== undefined || lists.some(({ length }) => length > 0);
}

/** The instructions of a module's other blocks, by their addresses in it. Its own have the empty address. */
export function ofModule(frame: ModuleFrame, renamed: Renaming): Map<string, Instructions> {
  const { tree } = frame;
  const { module, caller } = tree;
  const blocks = module.files.flatMap((file) => file.blocks);
  const written = (syntax: Written["syntax"]): Written => writtenIn(frame, STAND_INS, syntax);
  const settings = blocks.filter(({ type }) => type === "terraform").map(({ body }) => body);
  const found = new Map<string, Instructions>();
  found.set("", {
    values: {
      depends_on: caller && sorted(addressesIn(caller.tree, caller.call.dependsOn, renamed)),
      encryption: listOf(module.encryption.map((block) => encryptionOf(frame, block))),
      action: present(
        Object.fromEntries(
          Array.from(module.actions, ([address, { config, repetition }]) => [
            address.slice("action.".length),
            present({
              config: config && frame.body(config, STAND_INS),
              [repetition?.kind ?? "count"]: repetition && frame.evaluate(repetition.expression),
            }),
          ]),
        ),
      ),
    },
    written: {
      terraform: [
        ...settings.flatMap(({ attributes }) => attributes),
        ...settings.flatMap((body) => body.blocks).filter(({ type }) => !OTHER_SETTINGS.includes(type)),
        ...blocks.filter(({ type }) => type === "language"),
      ].map(written),
      check: [...module.checks.values()].flatMap(({ assertions }) => conditionsOf(frame, STAND_INS, assertions)),
    },
  });
  for (const [name, variable] of module.variables) {
    // The type and the default of a variable that has a value show in that value.
    const value = frame.variable(name);
    const isUnknown = value?.kind === "unknown";
    const mayConvert = caller ? isUnknown && value.type.kind !== "string" : value?.whollyKnown === false;
    const fallback = isUnknown && !variable.nullable ? variable.default : undefined;
    const types = (mayConvert ? blocks : [])
      .filter(({ type, labels }) => type === "variable" && labels[0] === name)
      .flatMap(({ body }) => body.attributes.filter((each) => each.name === "type"))
      .map(({ expression }) => ({ syntax: expression, identity: () => meaningOf(expression) }));
    const validation = conditionsOf(frame, STAND_INS, variable.validations);
    const isHidden = variable.sensitive || variable.ephemeral || isLikelySecret(name, "");
    found.set(`var.${name}`, {
      values: { default: fallback && withMarks(fallback, isHidden ? SENSITIVE : NO_MARKS) },
      written: { validation, ...(mayConvert && { type: types }) },
    });
  }
  for (const [name, { dependsOn, preconditions }] of module.outputs) {
    found.set(`output.${name}`, {
      values: { depends_on: sorted(addressesIn(tree, dependsOn, renamed)) },
      written: { precondition: conditionsOf(frame, STAND_INS, preconditions) },
    });
  }
  for (const { address, body, check } of module.resources.values())
    if (check !== undefined)
      found.set(formatResource(address), { values: { arguments: frame.body(body, STAND_INS) }, written: {} });
  return found;
}

/** What a module's `import` and `removed` blocks say, by the address in it of the block that each is about. */
export function ofStateBlocks(frame: ModuleFrame): { address: string; type: string; value: Value }[] {
  const { imports, removals } = frame.tree.module;
  return [
    ...imports.map((each) => ({
      address: [...each.to.module.map(({ name }) => `module.${name}`), formatResource(each.to.resource)].join("."),
      type: "import",
      value: importOf(frame, each),
    })),
    ...removals.map(({ from, destroy, provisioners }) => ({
      address: formatInstance(withoutKeys(from)),
      type: "removed",
      value: present({ destroy: boolValue(destroy), provisioner: provisionersOf(frame, STAND_INS, provisioners) }),
    })),
  ];
}

export function present(values: Instructions["values"]): Value {
  return objectValue(new Map(Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : []))));
}

function importOf(frame: ModuleFrame, { to, id, forEach, foreign }: Import): Value {
  const valueOf = (expression: Expression | undefined): Value | undefined =>
    expression && frame.evaluate(expression, STAND_INS);
  const identity = foreign.flatMap((each) => ("expression" in each ? (valueOf(each.expression) ?? []) : []));
  const value = present({
    keys: listOf([...to.module, to].flatMap(({ key }) => valueOf(key) ?? [])),
    id: valueOf(id),
    identity: listOf(identity),
    for_each: valueOf(forEach),
  });
  // A random value, such as a password, is imported by the value itself.
  return withMarks(value, to.resource.type.startsWith("random_") ? SENSITIVE : NO_MARKS);
}

/** Its references to its own blocks have no values, and it may hold a passphrase. */
function encryptionOf(frame: ModuleFrame, block: Block): Value {
  const read = traversalsIn(block).filter(({ name }) => name === "var" || name === "local");
  const parts = [meaningOf(block), ...read.map((use) => keyOf(frame.evaluate(use)))];
  return withMarks(stringValue(parts.join(" ")), SENSITIVE);
}

function provisionersOf(frame: ModuleFrame, names: Names, provisioners: readonly Provisioner[]): Value | undefined {
  // The loader has no use for `on_failure`, so that is read from the syntax.
  const blocks = (provisioners.length === 0 ? [] : frame.tree.module.files).flatMap(({ blocks: outer }) =>
    outer.flatMap(({ body }) => body.blocks),
  );
  return listOf(
    provisioners.map(({ type, when, body, connection, range }) => {
      const onFailure = blocks
        .find((block) => block.range.source === range.source && block.range.startOffset === range.startOffset)
        ?.body.attributes.find(({ name }) => name === "on_failure");
      return present({
        ...Object.fromEntries(frame.body(body, names).entries),
        type: stringValue(type),
        when: stringValue(when),
        on_failure: onFailure?.expression.range.text.includes("continue") ? stringValue("continue") : undefined,
        connection: connection && frame.body(connection, names),
      });
    }),
  );
}

function conditionsOf(frame: ModuleFrame, names: Names, conditions: readonly Condition[]): Written[] {
  return conditions.map(({ condition }) => writtenIn(frame, names, condition));
}

/** The source and the alias of the configuration that a reference comes down to. */
function providerOf({ module, caller }: ModuleTree, wanted: Pick<ProviderReference, "name" | "alias">): string {
  const reference = formatProviderReference(wanted);
  const passed = caller?.call.providers.find(({ inChild }) => formatProviderReference(inChild) === reference);
  if (caller !== undefined && passed !== undefined) return providerOf(caller.tree, passed.inParent);
  const source = formatProviderSource(sourceOf(module, wanted.name));
  if (caller !== undefined && !module.providers.has(reference) && wanted.alias === undefined) {
    const inherited = providerOf(caller.tree, wanted);
    if (inherited.startsWith(`${source}.`)) return inherited;
  }
  return wanted.alias === undefined ? source : `${source}.${wanted.alias}`;
}

function addressesIn({ path }: ModuleTree, expressions: readonly Expression[], renamed: Renaming): string[] {
  return expressions
    .flatMap((expression) => scan(expression).references)
    .map(({ subject }) => renamed(inModule(path, formatReferenceable(subject))));
}

/** `tags.a` and `tags["a"]` are the same path. */
function pathOf({ range }: Expression): string {
  return range.text.replace(/\["([\w-]+)"\]/g, ".$1").replace(/^"(.*)"$/, "$1");
}

function sorted(texts: readonly string[]): Value | undefined {
  return listOf([...new Set(texts)].sort().map((text) => stringValue(text)));
}

function listOf(items: readonly Value[]): Value | undefined {
  return items.length === 0 ? undefined : tupleValue(items);
}
