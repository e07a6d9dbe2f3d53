import type { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { lazy } from "@tfwalk/hcl/lazy";
import { walk, type Syntax } from "@tfwalk/hcl/syntax/walk";
import { declarationsOf, expressionsOf } from "./expressions";
import type { Config, Module } from "./model";
import { isSecret } from "./secrets";

const CREDENTIALS_IN_URL = /:\/\/[^/]*@|[?&](?!ref=|depth=)\w+=/;

/** Has these files mask their secrets wherever one of their lines is quoted. */
export function concealSecrets(config: Config, sources: readonly SourceFile[]): void {
  const bySource = lazy(() => {
    const groups = new Map(sources.map((source): [SourceFile, Range[]] => [source, []]));
    for (const range of secretRanges(config)) groups.get(range.source)?.push(range);
    return groups;
  });
  for (const source of sources) source.conceal(() => bySource().get(source) ?? []);
}

/** It goes by syntax, and follows no value through a local. */
function secretRanges({ modules }: Config): Range[] {
  const secrets = new Set<Syntax>();
  for (const { module, caller } of modules.values()) {
    for (const [name, argument] of caller?.call.arguments ?? []) {
      const variable = module.variables.get(name);
      if (variable !== undefined && isSecret(variable)) secrets.add(argument);
    }
  }
  const ranges: Range[] = [];
  for (const module of new Set(Array.from(modules.values(), (tree) => tree.module))) {
    for (const secret of secretsIn(module)) secrets.add(secret);
    // An edge may point at a variable's header, but never into its default. Only on one line do the two meet.
    for (const variable of module.variables.values()) {
      const { extent } = variable;
      if (isSecret(variable) && variable.default !== undefined && extent.start.line === extent.end.line)
        ranges.push(extent);
    }
  }
  for (const secret of secrets) {
    walk(secret, {
      expression({ kind, range }) {
        if (kind === "string" || kind === "number") ranges.push(range);
      },
    });
  }
  return ranges;
}

function* secretsIn(module: Module): Iterable<Syntax> {
  for (const variable of module.variables.values()) {
    if (isSecret(variable)) yield* variable.validations.map(({ condition }) => condition);
  }
  for (const { source } of module.moduleCalls.values()) if (CREDENTIALS_IN_URL.test(source.range.text)) yield source;
  for (const output of module.outputs.values()) if (output.sensitive || output.ephemeral) yield output.expression;
  for (const { syntax } of declarationsOf(module).flatMap(expressionsOf)) yield* sensitiveCalls(syntax);
}

function sensitiveCalls(syntax: Syntax): Syntax[] {
  const calls: Syntax[] = [];
  walk(syntax, {
    expression(part) {
      const isSensitive = part.kind === "call" && (part.name === "sensitive" || part.name === "core::sensitive");
      if (isSensitive) calls.push(part);
      return !isSensitive;
    },
  });
  return calls;
}
