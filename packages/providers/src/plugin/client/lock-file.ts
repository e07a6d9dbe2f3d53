import { join } from "node:path";
import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import { readSourceIfPresent } from "@tfwalk/core/files/source";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { isError } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import type { Block, Expression } from "@tfwalk/hcl/syntax/ast";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import { spellingsOf } from "../layout";

export const LOCK_FILE = ".terraform.lock.hcl";

export interface Lock {
  /** With the host that the lock file gives it. */
  readonly source: ProviderSource;
  readonly version: string;
  readonly hashes: readonly string[];
}

/** Undefined where the provider is not locked. Throws a Refusal if the file cannot be understood. */
export function readLock(
  wanted: ProviderSource,
  context: Pick<ProviderContext, "directory" | "files" | "limits">,
): Lock | undefined {
  const file = readSourceIfPresent(context, join(context.directory, LOCK_FILE));
  if (file === undefined) return undefined;
  if ("severity" in file) throw new Refusal(file.summary, file.detail);
  const { body, diagnostics } = parseFile(file, context.limits);
  const mistake = diagnostics.find(isError);
  if (mistake !== undefined) throw invalid(mistake.range ? formatPlace(mistake.range) : LOCK_FILE, mistake.detail);
  for (const source of spellingsOf(wanted)) {
    const address = formatProviderSource(source);
    const block = body.blocks.find(({ type, labels }) => type === "provider" && labels[0]?.toLowerCase() === address);
    if (block !== undefined) return { source, ...readEntry(block) };
  }
  return undefined;
}

function readEntry({ body, range }: Block): Omit<Lock, "source"> {
  const argument = (name: string): Expression | undefined =>
    body.attributes.find((one) => one.name === name)?.expression;
  const malformed = (): Refusal =>
    invalid(formatPlace(range), "A provider needs a version, and its hashes as a list of strings.");
  const textOf = (expression: Expression | undefined): string => {
    if (expression?.kind !== "string") throw malformed();
    return expression.value;
  };
  const hashes = argument("hashes");
  if (hashes !== undefined && hashes.kind !== "tuple") throw malformed();
  return { version: textOf(argument("version")), hashes: hashes?.items.map(textOf) ?? [] };
}

function invalid(place: string, detail: string): Refusal {
  return new Refusal("Invalid dependency lock file", `${place} cannot be read, so no plugin can be checked. ${detail}`);
}
