import { block, body, conditionSchema, type BlockSchema, type Schema } from "../../decoding/schema";

const anything = body({ others: "template" });
const unlabelled = block(anything);
const repeated = ["count", "for_each"];

// A `dynamic` block holds a provider's body, which may hold `dynamic` blocks in turn.
const dynamicBlocks = new Map<string, BlockSchema>();
const providerBody: Schema = {
  ...anything,
  blocks: dynamicBlocks,
  get aroundDynamic() {
    return providerBlock;
  },
};
const providerBlock: BlockSchema = block(providerBody);
const dynamic = block(body({ names: ["iterator"], blocks: { content: providerBlock } }), "type");
dynamicBlocks.set("dynamic", dynamic);
const providerBlocks = { _: providerBlock, dynamic };

const condition = block(conditionSchema);

export const variableSchema = body({
  constants: ["default", "description", "nullable", "sensitive", "ephemeral", "deprecated", "const"],
  names: ["type"],
  blocks: { validation: condition },
});

export const outputSchema = body({
  values: ["value"],
  constants: ["description", "sensitive", "ephemeral", "deprecated"],
  names: ["depends_on", "type"],
  blocks: { precondition: condition, postcondition: condition },
  required: ["value"],
});

export const actionTriggerSchema = body({
  values: ["condition"],
  names: ["events", "actions", "on_failure"],
  required: ["events", "actions"],
});

export const lifecycleSchema = body({
  values: ["enabled", "prevent_destroy"],
  constants: ["create_before_destroy", "destroy"],
  names: ["ignore_changes", "replace_triggered_by"],
  blocks: { precondition: condition, postcondition: condition, action_trigger: block(actionTriggerSchema) },
});

export const provisionerSchema = body({
  names: ["when", "on_failure"],
  blocks: { ...providerBlocks, connection: unlabelled, lifecycle: unlabelled },
  others: "template",
});
const provisioner = block(provisionerSchema, "type");

const resourceParts = { values: repeated, names: ["provider", "depends_on"], others: "template" } as const;
const dataBlocks = { ...providerBlocks, lifecycle: block(lifecycleSchema), locals: unlabelled };
export const dataSchema = body({ ...resourceParts, blocks: dataBlocks });
export const resourceSchema = body({
  ...resourceParts,
  blocks: { ...dataBlocks, connection: unlabelled, provisioner },
});
const data = block(dataSchema, "type", "name");

export const moduleLifecycleSchema = body({ values: ["enabled"] });
export const moduleSchema = body({
  values: ["source", "version", ...repeated, "ignore_nested_deprecations"],
  names: ["depends_on", "providers"],
  blocks: {
    _: unlabelled,
    lifecycle: block(moduleLifecycleSchema),
    locals: unlabelled,
    provider: block(anything, "type"),
  },
  others: "template",
  required: ["source"],
  foreign: ["ignore_nested_deprecations"],
});

export const providerSchema = body({
  values: [...repeated, "depends_on", "source"],
  constants: ["alias", "version"],
  blocks: { ...providerBlocks, lifecycle: unlabelled, locals: unlabelled },
  others: "template",
});

export const literalsSchema = body({ others: "literal" });

// In JSON a method or a key provider is named by "method.a.b" or by "${method.a.b}", so both are read as templates.
const fallbacks = new Map<string, BlockSchema>();
export const encryptionTargetSchema: Schema = {
  ...body({ values: ["method"], constants: ["enforced"] }),
  blocks: fallbacks,
};
fallbacks.set("fallback", block(encryptionTargetSchema));
export const encryptionSchema = body({
  blocks: {
    key_provider: block(anything, "type", "name"),
    method: block(anything, "type", "name"),
    state: block(encryptionTargetSchema),
    plan: block(encryptionTargetSchema),
    remote_state_data_sources: unlabelled,
  },
});

export const terraformSchema = body({
  constants: ["required_version"],
  names: ["experiments", "language"],
  blocks: {
    required_providers: block(literalsSchema),
    backend: block(anything, "type"),
    cloud: block(literalsSchema),
    encryption: block(encryptionSchema),
    provider_meta: block(literalsSchema, "provider"),
    state_store: block(literalsSchema, "type"),
  },
  foreign: ["state_store"],
});

export const checkSchema = body({ blocks: { data, assert: condition } });

export const importSchema = body({
  values: ["id", "for_each", "identity"],
  names: ["to", "provider"],
  required: ["to"],
  foreign: ["identity"],
});

export const movedSchema = body({ names: ["from", "to"], required: ["from", "to"] });

export const removedLifecycleSchema = body({ constants: ["destroy"] });
export const removedSchema = body({
  names: ["from"],
  blocks: { lifecycle: block(removedLifecycleSchema), provisioner, connection: unlabelled },
  required: ["from"],
  foreign: ["connection"],
});

export const languageSchema = body({
  names: ["edition", "experiments"],
  blocks: { compatible_with: block(literalsSchema) },
});

export const actionSchema = body({ values: repeated, names: ["provider"], blocks: { config: providerBlock } });

export const fileSchema = body({
  blocks: {
    terraform: block(terraformSchema),
    required_providers: block(literalsSchema),
    provider: block(providerSchema, "name"),
    variable: block(variableSchema, "name"),
    locals: unlabelled,
    output: block(outputSchema, "name"),
    module: block(moduleSchema, "name"),
    resource: block(resourceSchema, "type", "name"),
    data,
    ephemeral: block(resourceSchema, "type", "name"),
    check: block(checkSchema, "name"),
    import: block(importSchema),
    moved: block(movedSchema),
    removed: block(removedSchema),
    action: block(actionSchema, "type", "name"),
    language: block(languageSchema),
    symbols: block(literalsSchema, "name"),
  },
});
