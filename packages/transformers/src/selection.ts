import type { InstanceAddress } from "@tfwalk/core/addresses/instance";
import { parseInstanceAddress } from "@tfwalk/core/addresses/parse-instance";
import { error, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";

/** The part of a configuration that a run is about. One of the lists at most has entries. */
export interface Selection {
  readonly targets: readonly InstanceAddress[];
  readonly excludes: readonly InstanceAddress[];
}

/** After an error, nothing is left out. */
export function parseSelection(
  target: readonly string[],
  exclude: readonly string[],
): { selection: Selection; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const parseAll = (option: string, texts: readonly string[]): InstanceAddress[] =>
    texts.flatMap((text) => {
      const address = parseInstanceAddress(text);
      if (address === undefined) diagnostics.push(invalidAddress(option, text));
      return address ?? [];
    });
  const selection = { targets: parseAll("target", target), excludes: parseAll("exclude", exclude) };
  if (target.length > 0 && exclude.length > 0) {
    diagnostics.push(error("Invalid combination of arguments", "Give either targets or exclusions, not both."));
  }
  return { selection: diagnostics.length === 0 ? selection : { targets: [], excludes: [] }, diagnostics };
}

function invalidAddress(option: string, text: string): Diagnostic {
  return withCode(
    `invalid-${option}`,
    error(
      `Invalid ${option} ${JSON.stringify(text)}`,
      'Name a resource or a module, such as aws_vpc.main, module.net or aws_subnet.this["a"]. ' +
        "In a shell, put single quotes around an address that has a key.",
    ),
  );
}
