import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { DEFAULT_HOST, formatProviderSource } from "../addresses/provider";
import type { Config } from "../config/model";
import { decryptState } from "./encryption/decrypt";
import { openFileInput, type FileInput } from "./file-input";
import { readState } from "./read";
import { changeState, type DraftInstance, type State } from "./state";

const TERRAFORM_HOST = "registry.terraform.io";

/** Reads a state for a configuration. Its objects are at the addresses that the file gives, before any move. */
export function openState(config: Config, input: FileInput, inputs = config.inputs): State | Diagnostic {
  const file = openFileInput(config, input, "readSize");
  const source = "severity" in file ? file : decryptState(file, config, inputs);
  const state = "severity" in source ? source : readState(source, config.limits);
  return "severity" in state ? state : withOwnRegistry(state, config);
}

/** OpenTofu takes a provider of Terraform's registry for its own, unless the configuration names that registry. */
export function withOwnRegistry(state: State, { modules }: Config): State {
  const requirements = [...modules.values()].flatMap(({ module }) => [...module.requiredProviders.values()]);
  const named = new Set(requirements.map(({ source }) => formatProviderSource(source)));
  return changeState(state, (draft) => {
    for (const [at, { provider }] of state.instances.entries()) {
      if (provider.source.host !== TERRAFORM_HOST || named.has(formatProviderSource(provider.source))) continue;
      (draft[at] as DraftInstance).provider = { ...provider, source: { ...provider.source, host: DEFAULT_HOST } };
    }
  });
}
