import type { Expression } from "@tfwalk/hcl/syntax/ast";
import type { Value } from "@tfwalk/hcl/values/value";
import { inModule } from "../addresses/instance";
import { optionsOf } from "../config/load";
import type { Config, Module, Variable } from "../config/model";
import type { InstanceScope } from "../evaluation/instance-scope";
import { inInstance } from "./block-sources";
import { follow } from "./follow";
import { deepestPart, EVERY, KEYS, partAt, type Path } from "./path";
import { writtenPart, type Source } from "./source";

/** What the root module's variables were set from. */
export interface RootSettings {
  readonly config: Config;
  /** The values that the plan was given, beyond those of the load. */
  readonly variables: Readonly<Record<string, unknown>> | undefined;
}

type Given = Pick<Source, "range" | "note" | "explain"> & { readonly value: Value | undefined };

export function variableSource(
  name: string,
  wanted: Path,
  scope: InstanceScope,
  root: RootSettings,
): Source | undefined {
  const { tree, variables, address } = scope.instance;
  const [variable, whole] = [tree.module.variables.get(name), variables.get(name)];
  if (variable === undefined || whole === undefined) return undefined;
  const { value, path } = deepestPart(whole, wanted);
  const source = { kind: "variable", name: inModule(address, `var.${name}`), path, value } as const;
  const placed = (argument: string, note: string, inner: Path): Source => {
    const written = argumentOf(tree.module, name, argument);
    return { ...source, note, range: written === undefined ? variable.range : writtenPart(written, inner).range };
  };

  const given = tree.caller === undefined ? givenToRoot(variable, path, root) : givenByCall(name, path, scope);
  if (given === undefined && variable.default === undefined)
    return { ...source, range: variable.range, note: whole.whollyKnown ? "was entered for this run" : undefined };
  if (given === undefined || (given.value?.kind === "null" && !variable.nullable))
    return placed("default", "is the default", path);
  if (given.value !== undefined && !path.includes(EVERY)) {
    const part = partAt(given.value, path);
    const isFilledIn = part === undefined || (part.kind === "null" && value.kind !== "null");
    if (isFilledIn && path[0] !== KEYS) return placed("type", "is the default of an optional attribute", []);
  }
  return { ...given, ...source };
}

function givenByCall(name: string, path: Path, scope: InstanceScope): Given | undefined {
  const { instance } = scope;
  const call = instance.tree.caller?.call;
  const expression = call?.arguments.get(name)?.expression;
  if (expression === undefined) return undefined;
  const caller = scope.ofCallTo(instance);
  return {
    value: caller.evaluate(expression).value,
    range: writtenPart(expression, path).range,
    explain(frameIn) {
      follow(expression, path, inInstance(frameIn(caller), call?.repetition, instance.iteration));
    },
  };
}

function givenToRoot(variable: Variable, path: Path, { config, variables }: RootSettings): Given | undefined {
  const { name } = variable;
  const { inputs } = config;
  if (variables?.[name] !== undefined) return { value: undefined, note: "is set for this run" };
  if (!inputs.has(name)) return undefined;
  const value = inputs.valueOf(variable)?.value;
  const range = inputs.rangeOf(name);
  if (range !== undefined) {
    const written = inputs.files
      .flatMap(({ attributes }) => attributes)
      .find(({ expression }) => expression.range === range);
    return { value, range: written === undefined ? range : writtenPart(written.expression, path).range };
  }
  const loading = optionsOf(config);
  const assignments = [
    ...(config.preset.assignments ?? []),
    ...(loading.inputs ?? []).flatMap((input) => ("assignment" in input ? input.assignment : [])),
  ];
  const isAssigned = loading.variables?.[name] !== undefined || assignments.some((text) => text.startsWith(`${name}=`));
  const isFromEnvironment = !isAssigned && config.env[`TF_VAR_${name}`] !== undefined;
  return { value, note: isFromEnvironment ? `is set by TF_VAR_${name}` : "is set for this run" };
}

/** The model keeps a default's value but not its syntax. Override files come last, and win. */
function argumentOf({ files }: Module, variable: string, argument: string): Expression | undefined {
  return files
    .flatMap(({ blocks }) => blocks.filter(({ type, labels }) => type === "variable" && labels[0] === variable))
    .flatMap(({ body }) => body.attributes)
    .findLast(({ name }) => name === argument)?.expression;
}
