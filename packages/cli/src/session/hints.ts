import type { Diagnostic, Gap } from "@tfwalk/library/index";

// The library says what is needed. Which option supplies it is known only here.

const BY_CODE: Readonly<Record<string, string>> = {
  "no-value-for-required-variable": "Use --var, --var-file or TF_VAR_NAME, or pass --unknown-vars.",
  "no-value-for-encryption": "Use --var, --var-file or TF_VAR_NAME.",
  "instances-deferred": 'Use --mock, --state or --var. "tfwalk mocks" prints a file for --mock.',
  "module-not-installed": "--fetch-modules downloads it with no init.",
  "modules-are-not-fetched-when-confined": "--fetch-modules does not go with --confine.",
  "mock-file-holds-sensitive-values": "Use --show-sensitive.",
  "attribute-not-followed": '"tfwalk explain -e EXPR" follows attributes.',
  "state-given-as-a-mock-file": "Use --state.",
  "empty-state-file": "--state - reads it from stdin.",
  "truncated-state-file": "--state - reads it from stdin.",
  "encrypted-state-file": "Pipe that into --state -.",
  "moved-resource-instances-excluded-by-targeting": "Use --target or --exclude.",
  "undecided-actions": "--ask-providers lets installed plugins decide.",
  "provider-plugin-not-available": "--plugin-dir names a mirror, and --no-plugins and --confine start no plugin.",
  "function-library-not-fetched": "--allow-fetch allows it.",
  "function-not-found-in-unconfigured-provider": "Use --configure.",
};

const BY_GAP_KIND: Readonly<Record<string, string>> = {
  "unread-data-source": "--mock or --state can supply them.",
  "missing-schema": 'Run "tfwalk schema" after "tofu init", or pass --schema FILE or --ask-providers.',
  "plan-without-state": "--state adds both.",
};

export function withHint(diagnostic: Diagnostic): Diagnostic {
  const { code = "", summary, detail } = diagnostic;
  const hint = code === "limit-exceeded" ? `Use --limit ${summary.split(": ").at(-1) ?? ""}=N.` : BY_CODE[code];
  return hint === undefined ? diagnostic : { ...diagnostic, detail: appended(detail, hint) };
}

export function gapWithHint(gap: Gap): Gap {
  const hint = BY_GAP_KIND[gap.kind];
  return hint === undefined ? gap : { ...gap, detail: appended(gap.detail, hint) };
}

/** A last paragraph, such as the one that names the instance, stays last. */
function appended(detail: string, hint: string): string {
  const [first = "", ...rest] = detail.split("\n\n");
  return [`${first} ${hint}`, ...rest].join("\n\n");
}
