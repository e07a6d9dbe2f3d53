import { Console } from "node:console";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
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
export function definedProviders(flags: Flags): Record<string, ProviderDefinition> {
  // The module may be one of the files that are not trusted, and nothing holds it to the folder.
  if (flags.has("confine"))
    throw new UsageError("Give --confine or --provider, not both: a provider's module runs with no sandbox.");
  return Object.fromEntries(
    providerOptions(flags).map(({ source, file }) => {
      if (file === undefined) throw malformed(source);
      return [source, loadDefinition(file)];
    }),
  );
}

/** Runs the user's module. Its default export is checked when the provider starts. */
export function loadDefinition(file: string): ProviderDefinition {
  if (!existsSync(file)) throw new UsageError(`The provider's module ${file} does not exist.`);
  // What the module logs must stay out of the result, and out of a plugin's handshake.
  Object.assign(console, new Console(process.stderr));
  const load = createRequire(__filename);
  if (file.endsWith(".ts")) load("sucrase/register/ts");
  try {
    const exported = load(file) as (ProviderDefinition & { readonly default?: ProviderDefinition }) | undefined;
    const definition = exported?.default ?? exported;
    if (definition?.functions !== undefined || definition?.configure !== undefined) return definition;
  } catch (failure) {
    throw new UsageError(`The provider's module ${file} failed to load. ${String(failure).split("\n", 1).join("")}`);
  }
  throw new UsageError(`${file} must have the result of defineProvider as its default export.`);
}

function malformed(text: string): UsageError {
  return new UsageError(`--provider takes a source and a module, as in acme/names=names.js, not "${text}".`);
}
