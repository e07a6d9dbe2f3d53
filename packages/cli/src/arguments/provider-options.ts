import type { OptionDeclaration } from "./option-declaration";

/** Every command that evaluates takes these. */
export const providerOptions = {
  schema: { value: "FILE", description: "Read schemas from FILE, not tfwalk.schema.json; also takes those of tofu" },
  "ask-providers": { description: "Let installed plugins plan, with no credentials or network" },
  provider: { value: "SOURCE=FILE", description: "Serve a provider from a module that uses defineProvider" },
  "plugin-dir": { value: "DIR", description: "Look for plugins in this mirror" },
  "no-plugins": { description: "Start no plugin" },
  configure: { description: "Give plugins their provider blocks, which may use credentials" },
  "allow-fetch": { description: "Download remote function libraries" },
} as const satisfies Record<string, OptionDeclaration>;

/** Every command that loads a configuration takes these. */
export const fetchOptions = {
  "fetch-modules": { description: "Download the modules that are not installed, into tfwalk's own cache" },
} as const satisfies Record<string, OptionDeclaration>;
