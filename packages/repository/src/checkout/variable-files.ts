import { resolve } from "node:path";
import { literalsSchema } from "@tfwalk/core/config/blocks/schema";
import { environmentOf } from "@tfwalk/core/config/context";
import type { Config } from "@tfwalk/core/config/model";
import type { HeldFiles } from "@tfwalk/core/files/overlay";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Value } from "@tfwalk/hcl/values/value";
import { attempt, inRealFolder, realPathOf } from "../files/paths";
import { perCheckout, type Checkout } from "./checkout";

/** The real paths of the variable files that a configuration was loaded with. */
export function loadedVariableFiles({ inputs, files, directory }: Config): string[] {
  return inputs.filenames.map((name) => realPathOf(files, resolve(directory, name)));
}

/** The values in a variable file or a backend's configuration file. One that cannot be evaluated is unknown. */
export function readAssignments(checkout: Checkout, path: string): Map<string, Value> {
  const scope = basicScope(
    environmentOf(checkout, () => undefined),
    new Map(),
  );
  const attributes = checkout.parse(path, literalsSchema).body?.attributes ?? [];
  return new Map(attributes.map(({ name, expression }) => [name, evaluate(expression, scope).value]));
}

/**
 * The variable files that the caller names, as an earlier revision has them. One that it lacks counts as empty.
 * In the working tree they are read as any option's file is, since they may be pipes.
 */
export const optionFiles = perCheckout((checkout): HeldFiles => {
  const { files, settings, revision } = checkout;
  const held = new Map<string, Uint8Array>();
  for (const input of settings.inputs ?? []) {
    const path = "file" in input ? resolve(input.file) : undefined;
    if (path === undefined || revision === undefined) continue;
    const forms = [inRealFolder(files, path), realPathOf(files, path)];
    if (!forms.some((form) => revision.entries.has(form))) continue;
    held.set(path, attempt(() => files.read(path)) ?? Buffer.from(path.endsWith(".json") ? "{}" : ""));
  }
  return held;
});
