import { join } from "node:path";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { readSourceIfPresent } from "../files/source";
import type { LoadContext } from "./context";

const DEFAULT_WORKSPACE = "default";

/** What can stand in a URL's path with no escaping. */
const VALID_NAME = /^[\w.~$&+:=@-]+$/;

/** The option, or else `TF_WORKSPACE`, or else what `tofu workspace select` saved. An empty name counts as none. */
export function chooseWorkspace(context: LoadContext, option = ""): { workspace: string; diagnostics: Diagnostic[] } {
  const workspace = option || (context.env.TF_WORKSPACE ?? "");
  if (workspace === "") return selectedWorkspace(context);
  if (VALID_NAME.test(workspace)) return { workspace, diagnostics: [] };
  const summary = option === "" ? "Invalid workspace name set using TF_WORKSPACE" : "Invalid workspace name";
  return { workspace, diagnostics: [error(summary, "Use a name with no spaces, slashes or accents.")] };
}

function selectedWorkspace(context: LoadContext): { workspace: string; diagnostics: Diagnostic[] } {
  const saved = readSourceIfPresent(context, join(context.dataDirectory, "environment"));
  if (saved instanceof SourceFile) return { workspace: saved.text.trim() || DEFAULT_WORKSPACE, diagnostics: [] };
  return { workspace: DEFAULT_WORKSPACE, diagnostics: saved === undefined ? [] : [saved] };
}
