import { isError, type Findings } from "../findings";
import { json, jsonDocument, type Pieces } from "./document";

export function validateDocument(findings: Findings): Pieces {
  const errors = findings.diagnostics.filter(isError).length;
  const counts = { error_count: [json(errors)], warning_count: [json(findings.diagnostics.length - errors)] };
  return jsonDocument({ valid: [json(errors === 0)], ...counts }, findings);
}
