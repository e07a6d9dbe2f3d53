import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { formatProviderSource, parseProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import { diskFiles } from "@tfwalk/core/files/disk";
import { readSource } from "@tfwalk/core/files/source";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import { spellingsOf } from "../layout";
import type { PluginContext } from "./connection";

/** The folder that `dev_overrides` in the user's CLI configuration gives a provider. */
export function findOverride(source: ProviderSource, { env, directory, limits }: PluginContext): string | undefined {
  const path = cliConfigurationPath(env);
  const file =
    path === undefined ? undefined : readSource({ files: diskFiles, directory, limits }, resolve(directory, path));
  if (file === undefined || "severity" in file || !file.text.includes("dev_overrides")) return undefined;
  // The file is in HCL 1, where an argument's name may be quoted. As an object, the block is valid HCL 2.
  const text = file.text.replace(/^(\s*dev_overrides)\s*\{/gm, "$1 = {");
  const items = parseFile(new SourceFile(file.filename, text), limits)
    .body.blocks.filter(({ type }) => type === "provider_installation")
    .flatMap(({ body }) => body.attributes)
    .flatMap(({ name, expression }) =>
      name === "dev_overrides" && expression.kind === "object" ? expression.items : [],
    );
  const wanted = spellingsOf(source).map(formatProviderSource);
  for (const { key, value } of items) {
    const overridden = key.kind === "string" ? parseProviderSource(key.value) : undefined;
    if (overridden !== undefined && wanted.includes(formatProviderSource(overridden)) && value.kind === "string") {
      return resolve(directory, value.value);
    }
  }
  return undefined;
}

function cliConfigurationPath(env: PluginContext["env"]): string | undefined {
  const named = [env.TF_CLI_CONFIG_FILE, env.TERRAFORM_CONFIG].find(Boolean);
  if (named !== undefined) return named;
  const [home, { APPDATA: windows, XDG_CONFIG_HOME: xdg }] = [env.HOME ?? homedir(), env];
  return [
    ...(windows === undefined ? [] : [join(windows, "tofu.rc"), join(windows, "terraform.rc")]),
    join(home, ".tofurc"),
    join(home, ".terraformrc"),
    ...(xdg === undefined ? [] : [join(xdg, "opentofu", "tofurc")]),
  ].find((path) => existsSync(path));
}
