import type { FunctionReport } from "@tfwalk/library/index";
import type { Findings } from "../../session/findings";
import { json, jsonDocument, jsonList, type Pieces } from "./document";

export function functionsDocument(functions: readonly FunctionReport[], findings: Findings): Pieces {
  return jsonDocument({ functions: functionList(functions) }, findings);
}

export function functionList(functions: readonly FunctionReport[]): Pieces {
  return jsonList(functions, ({ name, supplier, runtime, signature, description, callSites }) =>
    json({ name, supplier, runtime, signature, description, call_sites: callSites }),
  );
}
