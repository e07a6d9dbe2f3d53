import { resolve } from "node:path";
import { emptyFolder, holdFiles } from "@tfwalk/core/files/memory";
import { overlayFiles } from "@tfwalk/core/files/overlay";
import { defaultLimits } from "@tfwalk/core/limits";
import { valueFromData, valueToData } from "@tfwalk/hcl/values/data";

export const valueOf = (data) => valueFromData(data, defaultLimits);

/** A provider's context, with `texts` as its files unless `files` is given. */
export function testContext({ texts = {}, limits = {}, directory = resolve("/project"), ...rest } = {}) {
  const warnings = [];
  return {
    directory,
    files: overlayFiles(emptyFolder(directory), holdFiles(directory, texts)),
    env: {},
    limits: { ...defaultLimits, ...limits },
    signal: new AbortController().signal,
    warn: (problem) => warnings.push(problem),
    warnings,
    ...rest,
  };
}

/** Starts and configures a provider. `call` gives `{ value }` as plain data, `{ error }` or `{ refusal }`. */
export async function openProvider(supplier, config, options) {
  const context = testContext(options);
  const { provider } = await supplier.start(context);
  const problems = await provider.configuration.configure(valueOf(config));
  const callWith = (name, ...values) => provider.functions().get(name).call(values);
  function call(name, ...args) {
    const result = callWith(name, ...args.map(valueOf));
    if (result.kind === "value") return { value: valueToData(result.value) };
    return result.kind === "error" ? { error: result.message } : { refusal: result.summary };
  }
  return { provider, problems, warnings: context.warnings, limits: context.limits, call, callWith };
}
