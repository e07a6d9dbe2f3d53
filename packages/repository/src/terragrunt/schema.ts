import { block, body } from "@tfwalk/core/decoding/schema";

const open = body({ others: "template" });
const named = block(open, "name");

/** The blocks inside `terraform`, which merge by their own names. */
export const NESTED_TYPES = ["extra_arguments", "before_hook", "after_hook", "error_hook"];
/** The blocks that have a name. */
export const NAMED_TYPES = ["dependency", "generate", "feature", ...NESTED_TYPES];
/** The blocks that decide what is deployed, and how. */
export const SECTION_TYPES = ["terraform", "remote_state", "dependencies", "exclude", "engine", ...NAMED_TYPES];
/** Every block that a unit's file may hold. `errors` and `catalog` have no bearing on a plan. */
export const BLOCK_TYPES = ["locals", "include", "errors", "catalog", ...SECTION_TYPES];

/** For a file in JSON syntax. */
export const unitSchema = body({
  others: "template",
  blocks: {
    ...Object.fromEntries(
      ["locals", "remote_state", "dependencies", "exclude", "engine"].map((type) => [type, block(open)]),
    ),
    ...Object.fromEntries(["dependency", "generate", "feature", "include"].map((type) => [type, named])),
    terraform: block(
      body({ others: "template", blocks: Object.fromEntries(NESTED_TYPES.map((type) => [type, named])) }),
    ),
  },
});
