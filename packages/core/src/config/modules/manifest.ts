import { join } from "node:path";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { readSourceIfPresent } from "../../files/source";
import type { LoadContext } from "../context";

/** What `init` recorded for one module call. */
export interface InstalledModule {
  readonly source: string;
  readonly version: string;
  /** Absolute, or relative to the root module. */
  readonly directory: string;
}

export interface Manifest {
  /** By the names of the calls that lead to the module, joined by dots. */
  readonly modules: ReadonlyMap<string, InstalledModule>;
  readonly diagnostics: readonly Diagnostic[];
}

export function readManifest(context: LoadContext): Manifest {
  const modules = new Map<string, InstalledModule>();
  const source = readSourceIfPresent(context, join(context.dataDirectory, "modules", "modules.json"));
  if (!(source instanceof SourceFile)) return { modules, diagnostics: source === undefined ? [] : [source] };
  const records = recordsIn(source.text);
  if (records === undefined) {
    const detail = `${source.filename} is not the JSON that init writes. Delete it, and run tofu init again.`;
    return { modules, diagnostics: [error("Failed to read modules manifest file", detail)] };
  }
  for (const record of records) {
    const text = (key: string): string => {
      const value = field(record, key);
      return typeof value === "string" ? value : "";
    };
    modules.set(text("Key"), { source: text("Source"), version: text("Version"), directory: text("Dir") });
  }
  return { modules, diagnostics: [] };
}

function recordsIn(text: string): readonly unknown[] | undefined {
  try {
    const records = field(JSON.parse(text.trim() || "{}"), "Modules") ?? [];
    return Array.isArray(records) ? records : undefined;
  } catch {
    return undefined;
  }
}

function field(record: unknown, key: string): unknown {
  return typeof record === "object" && record !== null ? Reflect.get(record, key) : undefined;
}
