// For the command line only. This entry is not published.
export { keepResultsPlain } from "@tfwalk/hcl/diagnostics/cloneable";
