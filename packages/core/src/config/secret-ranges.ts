import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { walk, type Syntax } from "@tfwalk/hcl/syntax/walk";
import type { Config, Module } from "./model";
import { isSecret } from "./secrets";

/** The literals that go straight into a secret variable, a secret output or `sensitive()`, or that test such a variable. */
export function secretRanges({ modules }: Config): Range[] {
  const secrets = new Set<Syntax>();
  for (const { module, caller } of modules.values()) {
    for (const [name, argument] of caller?.call.arguments ?? []) {
      const variable = module.variables.get(name);
      if (variable !== undefined && isSecret(variable)) secrets.add(argument);
    }
  }
  for (const module of new Set(Array.from(modules.values(), (tree) => tree.module))) {
    for (const secret of secretsIn(module)) secrets.add(secret);
  }

  const ranges: Range[] = [];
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
  for (const output of module.outputs.values()) if (output.sensitive || output.ephemeral) yield output.expression;
  for (const syntax of valuesIn(module)) if (syntax !== undefined) yield* sensitiveCalls(syntax);
}

function* valuesIn({ locals, outputs, providers, moduleCalls, resources }: Module): Iterable<Syntax | undefined> {
  for (const { expression } of [...locals.values(), ...outputs.values()]) yield expression;
  for (const { body } of providers.values()) yield body;
  for (const call of moduleCalls.values()) yield* call.arguments.values();
  for (const resource of resources.values()) {
    for (const { body, connection } of [resource, ...resource.provisioners]) yield* [body, connection];
  }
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
