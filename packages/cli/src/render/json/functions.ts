import type { FunctionReport } from "@tfwalk/library/index";
import type { Findings } from "../findings";
import { json, jsonDocument, jsonList, jsonRange, type Pieces } from "./document";

export function functionsDocument(functions: readonly FunctionReport[], findings: Findings): Pieces {
  return jsonDocument({ functions: functionList(functions) }, findings);
}

export function functionList(functions: readonly FunctionReport[]): Pieces {
  return jsonList(functions, ({ name, supplier, runtime, signature, description, callSites }) => {
    const members = json({ name, supplier, runtime, signature, description }).slice(1, -1);
    return `{${members},"call_sites":[${callSites.map(jsonRange).join()}]}`;
  });
}
