import { formatResource } from "@tfwalk/core/addresses/resource";
import { hasStore } from "@tfwalk/core/config/blocks/resource";
import type { Resource } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import { entriesOf } from "@tfwalk/core/evaluation/entries";
import type { ProviderNode } from "@tfwalk/core/nodes/provider";
import type { ResourceProvider } from "@tfwalk/core/providers/resources";
import { contentOf } from "@tfwalk/core/schemas/content";
import { decodeBody } from "@tfwalk/core/schemas/decode";
import { checkTypeExists } from "@tfwalk/core/schemas/lookup";
import { markSensitiveAttributes, markWriteOnlyAttributes } from "@tfwalk/core/schemas/marks";
import { placeOfPath } from "@tfwalk/core/schemas/place";
import { checkProvisioner } from "@tfwalk/core/schemas/provisioners";
import { isFromOlderSdk, isReadOnly, type BlockSchema } from "@tfwalk/core/schemas/schema";
import { checkIgnoredPaths } from "@tfwalk/core/schemas/traversal";
import { problemAt } from "@tfwalk/core/walk/providers/problems";
import { error, hasErrors, withCode, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { unmarkDeep } from "@tfwalk/hcl/values/marking";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { MappingValue, Value } from "@tfwalk/hcl/values/value";
import { checkRepetition, evaluateBlindly, evaluateConditions } from "./expressions";
import type { ValidationScope } from "./scope";
import type { KnownTypes } from "./types";

/** Checks the blocks that belong to a provider: its resources, and its own configuration. */
export class ProviderBlocks {
  readonly gaps: Gap[] = [];
  readonly #types: KnownTypes;

  constructor(types: KnownTypes) {
    this.#types = types;
  }

  configuration({ source, block }: ProviderNode, outside: ValidationScope): readonly Diagnostic[] {
    // An empty block only declares the provider, whose arguments may all come from elsewhere.
    if (block === undefined || block.body.attributes.length + block.body.blocks.length === 0) return [];
    const scope = outside.with({ repetition: block.forEach && "for_each" });
    const schema = this.#types.of(source).schema?.configuration;
    if (schema !== undefined)
      return decodeBody(block.body, schema, { ...scope.decodeOptions, allowsEphemeral: true }).diagnostics;
    this.#types.noteUnchecked(source, "the provider block", block.range);
    return evaluateBlindly(block.body, scope);
  }

  async resource(resource: Resource, outside: ValidationScope): Promise<Diagnostic[]> {
    const scope = outside.with({ repetition: resource.repetition?.kind });
    const withSelf = scope.with({ owner: resource });
    const diagnostics = [
      ...checkRepetition(resource.repetition, outside),
      ...(await this.#body(resource, scope)),
      ...evaluateConditions(resource.preconditions, scope),
      ...evaluateConditions(resource.postconditions, withSelf),
    ];
    for (const provisioner of resource.provisioners) {
      diagnostics.push(...checkProvisioner(provisioner, resource.connection, withSelf.decodeOptions));
      if (hasErrors(diagnostics)) break;
    }
    return diagnostics;
  }

  async #body(resource: Resource, scope: ValidationScope): Promise<readonly Diagnostic[]> {
    const { address, body, range, ignoreChanges } = resource;
    const source = sourceOf(scope.tree.module, resource.provider.name);
    const { schema: provider, resources } = this.#types.of(source);
    const absent = checkTypeExists(provider, source, address, range);
    if (absent !== undefined) return [absent];
    const schema = this.#types.blockOf(scope.tree.module, resource);
    if (schema === undefined) {
      // Loading has reported a store as a gap already.
      if (!hasStore(resource))
        this.#types.noteUnchecked(
          source,
          address.mode === "managed" ? address.type : `${address.mode}.${address.type}`,
          range,
        );
      return evaluateBlindly(body, scope);
    }
    const { value, diagnostics } = decodeBody(body, schema, {
      ...scope.decodeOptions,
      allowsEphemeral: address.mode === "ephemeral",
    });
    if (hasErrors(diagnostics) || hasErrors(scope.referenceDiagnostics)) return diagnostics;
    return [
      ...diagnostics,
      ...(ignoreChanges === "all" ? [] : checkIgnoredPaths(schema, ignoreChanges, range)),
      ...(resources?.schema.resource(address.mode, address.type) === undefined
        ? checkReadOnly(value, body, schema)
        : await this.#ask(resources, resource, schema, value)),
    ];
  }

  async #ask(
    provider: ResourceProvider,
    resource: Resource,
    schema: BlockSchema,
    config: MappingValue,
  ): Promise<Diagnostic[]> {
    const { address, body, range } = resource;
    const answer = await provider.validate(address.mode, address.type, unmarkDeep(config) as MappingValue);
    if (answer.kind === "undecided") {
      const detail = `Its provider ${answer.reason}, so only its schema has checked it.`;
      this.gaps.push({ kind: "undecided", subject: formatResource(address), detail, range });
      return checkReadOnly(config, body, schema);
    }
    const isHidden = holdsSecret(markWriteOnlyAttributes(schema, markSensitiveAttributes(schema, config)));
    return answer.diagnostics.map((problem) => {
      const place =
        problem.path === undefined || problem.path.length === 0 ? range : placeOfPath(body, schema, problem.path);
      return problemAt(problem, place, isHidden);
    });
  }
}

/** Every provider rejects a value for what only it may set. Each SDK words that its own way. */
function checkReadOnly(config: MappingValue, body: Body, schema: BlockSchema): Diagnostic[] {
  const summary = isFromOlderSdk(schema)
    ? "Value for unconfigurable attribute"
    : "Invalid Configuration for Read-Only Attribute";
  return [...contentOf(body, schema).attributes].flatMap(([name, attribute]) => {
    const value = config.entries.get(name);
    if (!isReadOnly(attribute.schema) || value === undefined || value.kind === "null" || value.kind === "unknown")
      return [];
    const detail = `Only the provider sets ${name}. Remove it from this block.`;
    return [withCode("read-only-attribute", error(summary, detail, attribute.syntax.expression.range))];
  });
}

/** A sensitive attribute that is null or unknown gives a provider nothing to repeat. */
function holdsSecret(value: Value): boolean {
  if ((value.deepMarks & SECRET) === 0 || value.kind === "null" || value.kind === "unknown") return false;
  return (value.marks & SECRET) !== 0 || (entriesOf(value) ?? []).some(([, part]) => holdsSecret(part));
}
