import { block, body } from "../decoding/schema";

const skipped = body({ others: "literal" });

// `override_during` and `source` are Terraform's.
const defaults = block(body({ values: ["defaults"], names: ["override_during"] }), "type");
const override = (argument: string): ReturnType<typeof block> =>
  block(body({ values: [argument], names: ["target", "override_during"], required: ["target"] }));

const overrideBlocks = {
  override_resource: override("values"),
  override_data: override("values"),
  override_module: override("outputs"),
};
const mockBlocks = { ...overrideBlocks, mock_resource: defaults, mock_data: defaults };

export const mockProviderSchema = body({
  constants: ["alias", "source"],
  values: ["for_each"],
  names: ["override_during"],
  blocks: mockBlocks,
});

export const mockFileSchema = body({
  blocks: {
    ...mockBlocks,
    mock_provider: block(mockProviderSchema, "name"),
    // The rest of a test file.
    run: block(body({ others: "literal", blocks: overrideBlocks }), "name"),
    provider: block(skipped, "name"),
    variable: block(skipped, "name"),
    variables: block(skipped),
    test: block(skipped),
  },
});
