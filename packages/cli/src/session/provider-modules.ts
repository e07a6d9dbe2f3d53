import { Console } from "node:console";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { ProviderDefinition } from "@tfwalk/library/provider";
import type { Flags } from "../arguments/flags";
import { UsageError } from "../arguments/usage-error";

export interface ProviderOption {
  readonly source: string;
  /** Absolute. Without it, the source names one of tfwalk's own providers. */
  readonly file: string | undefined;
}

const OPTION =
  /^((?:[\p{L}\p{N}.-]+(?::\d+)?\/)?(?:[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*\/)?[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*)(?:=(.+))?$/su;

export function providerOptions(flags: Flags): ProviderOption[] {
  return flags.values("provider").map((text) => {
    const [, source, file] = OPTION.exec(text) ?? [];
    if (source === undefined) throw malformed(text);
    return { source, file: file && resolve(file) };
  });
}

/** The definitions for a walk. */
export async function definedProviders(flags: Flags): Promise<Record<string, ProviderDefinition>> {
  // The module may be one of the files that are not trusted, and nothing holds it to the folder.
  if (flags.has("confine"))
    throw new UsageError("Give --confine or --provider, not both: a provider's module runs with no sandbox.");
  const definitions = new Map<string, ProviderDefinition>();
  for (const { source, file } of providerOptions(flags)) {
    if (file === undefined) throw malformed(source);
    definitions.set(source, await loadDefinition(file));
  }
  return Object.fromEntries(definitions);
}

/** Runs the user's module. Its default export is checked when the provider starts. */
export async function loadDefinition(file: string): Promise<ProviderDefinition> {
  if (!existsSync(file)) throw new UsageError(`The provider's module ${file} does not exist.`);
  // What the module logs must stay out of the result, and out of a plugin's handshake.
  Object.assign(console, new Console(process.stderr));
  try {
    const exported = (await loadModule(file)) as
      (ProviderDefinition & { readonly default?: ProviderDefinition }) | undefined;
    const definition = exported?.default ?? exported;
    if (definition?.functions !== undefined || definition?.configure !== undefined) return definition;
  } catch (failure) {
    throw new UsageError(`The provider's module ${file} failed to load. ${String(failure).split("\n", 1).join("")}`);
  }
  throw new UsageError(`${file} must have the result of defineProvider as its default export.`);
}

/** Node 22.11 cannot `require` an ES module, and no Node can one with a top-level `await`. */
async function loadModule(file: string): Promise<unknown> {
  const load = createRequire(__filename);
  if (file.endsWith(".ts")) load("sucrase/register/ts");
  try {
    return load(file);
  } catch (failure) {
    const { code } = Object(failure) as NodeJS.ErrnoException;
    if (code !== "ERR_REQUIRE_ESM" && code !== "ERR_REQUIRE_ASYNC_MODULE") throw failure;
    // The bundler turns each import() that it sees into a require().
    // eslint-disable-next-line @typescript-eslint/no-implied-eval
    const importModule = new Function("url", "return import(url)") as (url: string) => Promise<unknown>;
    return importModule(pathToFileURL(file).href);
  }
}

function malformed(text: string): UsageError {
  return new UsageError(`--provider takes a source and a module, as in acme/names=names.js, not "${text}".`);
}
