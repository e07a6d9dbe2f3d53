import { DEFAULT_HOST, type ProviderSource } from "@tfwalk/core/addresses/provider";

const GO_NAMES: Readonly<Record<string, string>> = { win32: "windows", sunos: "solaris", x64: "amd64", ia32: "386" };

/** The name of this machine's folder in a mirror, such as `linux_amd64`. */
export const PLATFORM = [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join("_");

/** A source with no host is on one registry for OpenTofu, and on another for Terraform. */
export function spellingsOf(source: ProviderSource): ProviderSource[] {
  return source.host === DEFAULT_HOST ? [source, { ...source, host: "registry.terraform.io" }] : [source];
}

export function executableName({ type }: ProviderSource): string {
  return `terraform-provider-${type}`;
}
