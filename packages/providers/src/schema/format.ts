import type { ResourceMode } from "@tfwalk/core/addresses/resource";

// tfwalk's own file has the shape of `tofu providers schema -json`, with these differences:
// - `tfwalk_schema` gives the version of the format.
// - A provider has its `version`, and lists under `omitted` the names of the types that are not in use.
// - A `block` may be a string, which is its key in the provider's `shared_blocks`.

export const SCHEMA_FILE = "tfwalk.schema.json";
export const FORMAT_VERSION = 1;

export const SECTIONS = {
  managed: "resource_schemas",
  data: "data_source_schemas",
  ephemeral: "ephemeral_resource_schemas",
} as const satisfies Record<ResourceMode, string>;

/** The flags of an attribute: their names in the model, and in a file. */
export const FLAGS = [
  ["required", "required"],
  ["optional", "optional"],
  ["computed", "computed"],
  ["sensitive", "sensitive"],
  ["writeOnly", "write_only"],
  ["deprecated", "deprecated"],
] as const;
