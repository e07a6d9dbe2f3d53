// For the command line only. This entry is not published.
export { sliceGraph } from "./api/build-graph";
export { wholeListing, type Sliced, type SlicedListing } from "@tfwalk/core/graph/listing";
export { timeWholeProcess } from "@tfwalk/hcl/run-clock";
export { keepResultsPlain } from "@tfwalk/hcl/diagnostics/cloneable";
