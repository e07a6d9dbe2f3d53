import type * as model from "./model";
import type { Attribute, Block, Body, Expression } from "@tfwalk/hcl/syntax/ast";
import type { Syntax } from "@tfwalk/hcl/syntax/walk";

/** Some syntax of a declaration: one expression, or a body, block or argument with all that is inside it. */
export interface HeldSyntax {
  readonly syntax: Syntax;
  /**
   * - `walk`: the declaration's own vertex uses it, so its references are edges.
   * - `argument`: the argument of a module call, which the called module's variable uses.
   * - `trigger`: it says whether and which action a resource triggers, which that trigger's vertex uses.
   * - `load`: it is settled while loading, or only names something, and makes no edge.
   */
  readonly use: "walk" | "argument" | "trigger" | "load";
  /** The meta-argument that holds it, such as `depends_on`; `foreign` for what tfwalk does not evaluate. */
  readonly via: string | undefined;
}

/** The one answer to which expressions a declaration holds. */
export function expressionsOf(declaration: model.Declaration): readonly HeldSyntax[] {
  const found = new Found();
  switch (declaration.kind) {
    case "local":
      return found.read(declaration, localFields);
    case "variable":
      return found.read(declaration, variableFields);
    case "output":
      return found.read(declaration, outputFields);
    case "resource":
      return found.read(declaration, resourceFields);
    case "module":
      return found.read(declaration, moduleCallFields);
    case "provider":
      return found.read(declaration, providerFields);
    case "action":
      return found.read(declaration, actionFields);
    case "check":
      return found.read(declaration, checkFields);
    case "import":
      return found.read(declaration, importFields);
    case "removed":
      return found.read(declaration, removalFields);
  }
}

/** Every declaration of a module, kind by kind. */
export function declarationsOf(module: model.Module): model.Declaration[] {
  const lists: Record<FieldsHolding<model.Module, model.Declaration>, Iterable<model.Declaration>> = {
    variables: module.variables.values(),
    locals: module.locals.values(),
    providers: module.providers.values(),
    resources: module.resources.values(),
    moduleCalls: module.moduleCalls.values(),
    outputs: module.outputs.values(),
    actions: module.actions.values(),
    checks: module.checks.values(),
    imports: module.imports,
    removals: module.removals,
  };
  return Object.values(lists).flatMap((list) => [...list]);
}

/** The fields of `T` that are lists or maps of `Item`. */
type FieldsHolding<T, Item> = {
  [Key in keyof T]: T[Key] extends readonly Item[] | ReadonlyMap<string, Item> ? Key : never;
}[keyof T];

/** Whether `T` has syntax anywhere in its first few levels. The bound stops at types that hold themselves. */
type HoldsSyntax<T, Depth extends readonly 0[] = []> = T extends Expression | Body | Attribute | Block
  ? true
  : Depth["length"] extends 4
    ? never
    : T extends readonly (infer Item)[] | ReadonlyMap<string, infer Item>
      ? HoldsSyntax<Item, [...Depth, 0]>
      : T extends object
        ? { [Key in keyof T]-?: HoldsSyntax<T[Key], [...Depth, 0]> }[keyof T]
        : never;

/** A reader for each field of `T` that holds syntax. A new such field does not compile until it has one. */
type Fields<T> = {
  readonly [Key in keyof T as true extends HoldsSyntax<T[Key]> ? Key : never]-?: (owner: T, found: Found) => void;
};

class Found {
  private readonly held: HeldSyntax[] = [];

  read<T>(owner: T, fields: Fields<T>): readonly HeldSyntax[] {
    for (const key in fields) {
      // Most fields of most declarations are empty.
      const field = owner[key as keyof T] as { readonly length?: number } | undefined;
      if (field !== undefined && field.length !== 0) fields[key](owner, this);
    }
    return this.held;
  }

  one(syntax: Syntax | undefined, via?: string, use: HeldSyntax["use"] = "walk"): void {
    if (syntax !== undefined) this.held.push({ syntax, use, via });
  }

  all(syntaxes: Iterable<Syntax | undefined>, via?: string, use?: HeldSyntax["use"]): void {
    for (const syntax of syntaxes) this.one(syntax, via, use);
  }

  conditions(conditions: readonly model.Condition[], via?: string): void {
    for (const { condition, errorMessage } of conditions) this.all([condition, errorMessage], via);
  }
}

// The order of the fields in each table is the order of a vertex's references.

const foreign = ({ foreign }: { foreign: model.Foreign }, found: Found): void => found.all(foreign, "foreign");
const dependsOn = ({ dependsOn }: Pick<model.Output, "dependsOn">, found: Found): void =>
  found.all(dependsOn, "depends_on");
const repetition = ({ repetition }: Pick<model.Resource, "repetition">, found: Found): void =>
  found.one(repetition?.expression, repetition?.kind);

const variableFields: Fields<model.Variable> = {
  validations: ({ validations }, found) => found.conditions(validations, "validation"),
  foreign,
};

const localFields: Fields<model.Local> = { value: ({ value }, found) => found.one(value) };

const outputFields: Fields<model.Output> = {
  value: ({ value }, found) => found.one(value),
  foreign,
  dependsOn,
  preconditions: ({ preconditions }, found) => found.conditions(preconditions),
};

const PROVISIONER_VIA = { create: "provisioner", destroy: "destroy-provisioner" };

const provisionerFields: Fields<model.Provisioner> = {
  body: ({ body, when }, found) => found.one(body, PROVISIONER_VIA[when]),
  connection: ({ connection, when }, found) => found.one(connection, PROVISIONER_VIA[when]),
};

const provisioners = ({ provisioners }: Pick<model.Resource, "provisioners">, found: Found): void => {
  for (const provisioner of provisioners) found.read(provisioner, provisionerFields);
};

const triggerFields: Fields<model.ActionTrigger> = {
  condition: ({ condition }, found) => found.one(condition, "action_trigger", "trigger"),
  actions: ({ actions }, found) =>
    found.all(
      actions.map(({ key }) => key),
      "action_trigger",
      "trigger",
    ),
};

const actionFields: Fields<model.Action> = {
  config: ({ config }, found) => found.one(config),
  repetition,
  provider: ({ provider }, found) => found.one(provider.key),
};

const resourceFields: Fields<model.Resource> = {
  body: ({ body }, found) => found.one(body),
  provider: ({ provider }, found) => found.one(provider.key),
  repetition,
  dependsOn,
  replaceTriggeredBy: ({ replaceTriggeredBy }, found) => found.all(replaceTriggeredBy, "replace_triggered_by"),
  preconditions: ({ preconditions }, found) => found.conditions(preconditions, "precondition"),
  postconditions: ({ postconditions }, found) => found.conditions(postconditions, "postcondition"),
  connection: ({ connection }, found) => found.one(connection, "provisioner"),
  provisioners,
  preventDestroyIf: ({ preventDestroyIf }, found) => found.one(preventDestroyIf, "prevent_destroy"),
  actionTriggers({ actionTriggers }, found) {
    for (const trigger of actionTriggers) found.read(trigger, triggerFields);
  },
  foreign,
  ignoreChanges: ({ ignoreChanges }, found) =>
    found.all(ignoreChanges === "all" ? [] : ignoreChanges, "ignore_changes", "load"),
};

const moduleCallFields: Fields<model.ModuleCall> = {
  repetition,
  dependsOn,
  providers({ providers }, found) {
    for (const { inParent } of providers) found.one(inParent.key, "providers");
  },
  foreign,
  arguments: (call, found) => found.all(call.arguments.values(), undefined, "argument"),
  source: ({ source }, found) => found.one(source, "source", "load"),
  version: ({ version }, found) => found.one(version, "version", "load"),
};

const providerFields: Fields<model.ProviderBlock> = {
  body: ({ body }, found) => found.one(body),
  forEach: ({ forEach }, found) => found.one(forEach, "for_each", "load"),
};

const checkFields: Fields<model.Check> = {
  assertions: ({ assertions }, found) => found.conditions(assertions),
  foreign,
  // The data source is a declaration of its own, among the module's resources.
  data: () => undefined,
};

const importFields: Fields<model.Import> = {
  id: ({ id }, found) => found.one(id, "import"),
  forEach: ({ forEach }, found) => found.one(forEach, "import"),
  to: ({ to }, found) => found.all([...to.module.map(({ key }) => key), to.key], "import"),
  foreign,
  provider: ({ provider }, found) => found.one(provider?.key, "import", "load"),
};

const removalFields: Fields<model.Removal> = { provisioners };
