export type FunctionName = CoreFunctionName | SuppliedFunctionName;

/** A vertex of the graph supplies it. */
export type SuppliedFunctionName = ProviderFunctionName | SymbolFunctionName;

export interface CoreFunctionName {
  readonly kind: "core";
  readonly name: string;
}

export interface ProviderFunctionName {
  readonly kind: "provider";
  /** The local name, from the calling module's `required_providers`. */
  readonly provider: string;
  readonly alias?: string | undefined;
  readonly name: string;
}

export interface SymbolFunctionName {
  readonly kind: "symbols";
  readonly library: string;
  readonly name: string;
}

/** Undefined where the namespace does not exist, or has the wrong number of parts. */
export function parseFunctionName(text: string): FunctionName | undefined {
  if (!text.includes("::")) return { kind: "core", name: text };
  const [namespace, first, second, third, ...extra] = text.split("::");
  if (first === undefined || extra.length > 0) return undefined;
  if (second === undefined) return namespace === "core" ? { kind: "core", name: first } : undefined;
  if (namespace === "symbols" && third === undefined) return { kind: "symbols", library: first, name: second };
  if (namespace !== "provider") return undefined;
  return third === undefined
    ? { kind: "provider", provider: first, name: second }
    : { kind: "provider", provider: first, alias: second, name: third };
}

/** One object for each name, so that a function's supplier can be remembered by identity. */
const functionNames = new Map<string, FunctionName | undefined>();
const REMEMBERED_NAMES = 10_000;

/** `parseFunctionName`, remembered. */
export function functionNamed(text: string): FunctionName | undefined {
  let name = functionNames.get(text);
  if (name === undefined) {
    if (functionNames.size >= REMEMBERED_NAMES) functionNames.clear();
    name = parseFunctionName(text);
    functionNames.set(text, name);
  }
  return name;
}

export function formatFunctionName(name: FunctionName): string {
  switch (name.kind) {
    case "core":
      return name.name;
    case "provider":
      return ["provider", name.provider, name.alias, name.name].filter((part) => part !== undefined).join("::");
    case "symbols":
      return `symbols::${name.library}::${name.name}`;
  }
}
