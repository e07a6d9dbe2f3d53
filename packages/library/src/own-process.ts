// For the command line only. This entry is not published.
export { timeWholeProcess } from "@tfwalk/hcl/run-clock";
export { keepResultsPlain } from "@tfwalk/hcl/diagnostics/cloneable";
