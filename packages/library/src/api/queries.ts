export { viewGraph, type ViewOptions, type ViewResult } from "@tfwalk/core/queries/view";
export { why, type WhyResult } from "@tfwalk/core/queries/why";
