import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Type } from "@tfwalk/hcl/values/type";
import { typeFromJson } from "@tfwalk/hcl/values/type-json";

// Plain JavaScript can pass anything as a definition, so nothing here trusts its declared type.

export interface Input {
  readonly name: string;
  readonly type: Type;
  readonly description: string | undefined;
  readonly nullable: boolean;
  readonly variadic: boolean;
}

export interface CheckedFunction {
  readonly description: string | undefined;
  readonly parameters: readonly Input[];
  readonly returns: Type;
  readonly run: (args: unknown) => unknown;
}

export interface CheckedProvider {
  readonly functions: ReadonlyMap<string, CheckedFunction>;
  readonly arguments: readonly Input[];
  readonly configure: ((config: unknown) => unknown) | undefined;
}

const NAME = /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u;

/** Throws a ValueError that names the part at fault. */
export function readProvider(definition: unknown): CheckedProvider {
  const fields = readFields(definition, "the definition", ["functions", "arguments", "configure"]);
  const inputs = readInputs(fields.arguments ?? {}, "arguments");
  if (inputs.some(({ variadic }) => variadic)) throw new ValueError("a provider's arguments cannot be variadic");
  return {
    functions: readFunctions(fields.functions ?? {}, "functions"),
    arguments: inputs,
    configure: fields.configure === undefined ? undefined : readCallback(fields.configure, "configure"),
  };
}

export function readFunctions(functions: unknown, path: string): Map<string, CheckedFunction> {
  return new Map(readNamed(functions, path).map(([name, entry]) => [name, readFunction(entry, `${path}.${name}`)]));
}

function readFunction(definition: unknown, path: string): CheckedFunction {
  const fields = readFields(definition, path, ["description", "parameters", "returns", "run"]);
  const parameters = readInputs(fields.parameters, `${path}.parameters`);
  if (parameters.slice(0, -1).some(({ variadic }) => variadic)) {
    throw new ValueError(`only the last of ${path}.parameters can be variadic`);
  }
  return {
    description: readDescription(fields.description, path),
    parameters,
    returns: readType(fields.returns, `${path}.returns`),
    run: readCallback(fields.run, `${path}.run`),
  };
}

function readInputs(specs: unknown, path: string): Input[] {
  return readNamed(specs, path).map(([name, spec]) => {
    const place = `${path}.${name}`;
    const fields = isRecord(spec)
      ? readFields(spec, place, ["type", "description", "nullable", "variadic"])
      : { type: spec };
    return {
      name,
      type: readType(fields.type, place),
      description: readDescription(fields.description, place),
      nullable: fields.nullable === true,
      variadic: fields.variadic === true,
    };
  });
}

function readNamed(record: unknown, path: string): [string, unknown][] {
  if (!isRecord(record)) throw new ValueError(`${path} must be an object, with a key for each name`);
  const invalid = Object.keys(record).find((name) => !NAME.test(name));
  if (invalid !== undefined) throw new ValueError(`${JSON.stringify(invalid)} in ${path} is not a valid name`);
  return Object.entries(record);
}

function readFields(record: unknown, path: string, known: readonly string[]): Record<string, unknown> {
  if (!isRecord(record)) throw new ValueError(`${path} must be an object`);
  const stray = Object.keys(record).find((key) => !known.includes(key));
  if (stray === undefined) return record;
  const hint = didYouMean(stray, known) || ` It takes ${known.join(", ")}.`;
  throw new ValueError(`${path} has an unknown key ${JSON.stringify(stray)}.${hint}`);
}

function readType(spec: unknown, path: string): Type {
  try {
    return typeFromJson(spec);
  } catch (error) {
    throw error instanceof ValueError ? new ValueError(`in ${path}, ${error.message}`) : error;
  }
}

function readDescription(description: unknown, path: string): string | undefined {
  if (description === undefined || typeof description === "string") return description;
  throw new ValueError(`${path}.description must be a string`);
}

function readCallback(callback: unknown, path: string): (input: unknown) => unknown {
  if (typeof callback !== "function") throw new ValueError(`${path} must be a function`);
  return callback as (input: unknown) => unknown;
}

function isRecord(data: unknown): data is Record<string, unknown> {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}
