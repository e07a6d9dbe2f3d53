import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { domainToASCII } from "node:url";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import type { FetchContext } from "./context";

/** What the user's own settings say of registries, by `hostKey`. */
export interface RegistrySettings {
  readonly tokens: Map<string, string>;
  /** The address of the modules service, where a `host` block stands in for discovery. */
  readonly services: Map<string, string>;
}

export const MODULES_SERVICE = "modules.v1";
const TOKEN_PREFIX = "TF_TOKEN_";

export function hostKey(host: string): string {
  const [name = "", port = "443"] = host.split(":");
  return domainToASCII(name) + (port === "443" ? "" : `:${port}`);
}

/** A variable wins over the files. Credentials helpers are programs, and are not run. */
export function readRegistrySettings(context: FetchContext): RegistrySettings {
  const settings: RegistrySettings = { tokens: new Map(), services: new Map() };
  for (const path of settingsFiles(context.env)) {
    const text = ifReadable(() => new TextDecoder().decode(readFileSync(path))) ?? "";
    if (text.trimStart().startsWith("{")) addJson(settings, text);
    else addHcl(settings, new SourceFile(path, text), context);
  }
  for (const [name, token] of Object.entries(context.env)) {
    if (!name.startsWith(TOKEN_PREFIX) || token === undefined || token === "") continue;
    const host = name.slice(TOKEN_PREFIX.length).replaceAll("__", "-").replaceAll("_", ".");
    settings.tokens.set(hostKey(host), token);
  }
  return settings;
}

/** From the weakest up. Naming a file turns the folder off, as it does in OpenTofu. */
function settingsFiles(env: FetchContext["env"]): string[] {
  const named = [env.TF_CLI_CONFIG_FILE, env.TERRAFORM_CONFIG].find(Boolean);
  if (named !== undefined) return [named];
  const { HOME: home = homedir(), APPDATA: windows, XDG_CONFIG_HOME: xdg } = env;
  const under = (folder: string | undefined, ...names: string[]): string[] =>
    folder === undefined ? [] : names.map((name) => join(folder, name));
  const folders = [...under(xdg, "opentofu"), ...under(home, ".terraform.d"), ...under(windows, "terraform.d")];
  return [
    ...under(xdg, "opentofu/tofurc"),
    ...under(home, ".terraformrc", ".tofurc"),
    ...under(windows, "terraform.rc", "tofu.rc"),
    ...folders.flatMap((folder) =>
      under(
        folder,
        ...(ifReadable(() => readdirSync(folder)) ?? []).filter((name) => /\.tfrc(\.json)?$/.test(name)).sort(),
      ),
    ),
  ];
}

function addJson({ tokens, services }: RegistrySettings, text: string): void {
  const document = ifReadable((): unknown => JSON.parse(text));
  for (const [host, block] of Object.entries(field(document, "credentials") ?? {}))
    setText(tokens, host, field(block, "token"));
  for (const [host, block] of Object.entries(field(document, "host") ?? {}))
    setText(services, host, field(field(block, "services"), MODULES_SERVICE));
}

function addHcl({ tokens, services }: RegistrySettings, source: SourceFile, { limits }: FetchContext): void {
  // The file is in HCL 1, where an argument's name may be quoted. As an object, such a block is valid HCL 2.
  const text = source.text.replace(/^([ \t]*(?:dev_overrides|services))\s*\{/gm, "$1 = {");
  for (const { type, labels, body } of parseFile(new SourceFile(source.filename, text), limits).body.blocks) {
    const host = labels[0] ?? "";
    for (const { name, expression } of body.attributes) {
      if (type === "credentials" && name === "token") setText(tokens, host, literal(expression));
      if (type !== "host" || name !== "services" || expression.kind !== "object") continue;
      const service = expression.items.find(({ key }) => literal(key) === MODULES_SERVICE);
      setText(services, host, service && literal(service.value));
    }
  }
}

function literal(expression: Expression): string | undefined {
  return expression.kind === "string" ? expression.value : undefined;
}

function setText(table: Map<string, string>, host: string, value: unknown): void {
  if (typeof value === "string") table.set(hostKey(host), value);
}

export function field(record: unknown, key: string): unknown {
  return typeof record === "object" && record !== null ? Reflect.get(record, key) : undefined;
}

/** The error is dropped, since that of a parser could quote a token. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
