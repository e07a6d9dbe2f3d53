import * as parser from "@tfwalk/hcl/syntax/parser";
import { fileSchema, literalsSchema } from "@tfwalk/core/config/blocks/schema";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { parseJsonFile } from "@tfwalk/hcl/syntax/json-body";
import { text as anyText, checkOptions, record, type Shapes } from "../arguments/shape";
import { limitsOf, type LimitOptions } from "./limits";

export interface ParseOptions extends LimitOptions {
  /** For ranges and messages. Nothing is read from the disk. */
  readonly filename?: string | undefined;
}

const parseShapes: Shapes<ParseOptions> = { filename: anyText, limits: record };

/**
 * Always gives a body: after an error, it holds what could be read. A `filename` that ends in `.json` selects the JSON
 * syntax: of a configuration for `.tf.json` and `.tofu.json`, else of a variable file.
 */
export function parseFile(text: string, options: ParseOptions = {}): parser.ParsedFile {
  checkOptions("parseFile()", options, parseShapes);
  const source = sourceOf(text, options.filename ?? "<file>");
  if (!source.filename.endsWith(".json")) return withCloneableDiagnostics(parser.parseFile(source, limitsOf(options)));
  const schema = /\.(tf|tofu)\.json$/.test(source.filename) ? fileSchema : literalsSchema;
  return withCloneableDiagnostics(parseJsonFile(source, schema, limitsOf(options)));
}

/** After an error, the expression may be of the kind `invalid`. */
export function parseExpression(text: string, options: ParseOptions = {}): parser.ParsedExpression {
  checkOptions("parseExpression()", options, parseShapes);
  return withCloneableDiagnostics(
    parser.parseExpression(sourceOf(text, options.filename ?? "<expression>"), limitsOf(options)),
  );
}

/** The tree is left alone, since finding the line of each of its ranges would cost more than parsing. */
function withCloneableDiagnostics<Parsed extends { readonly diagnostics: readonly Diagnostic[] }>(
  parsed: Parsed,
): Parsed {
  cloneable(parsed.diagnostics);
  return parsed;
}

function sourceOf(text: unknown, filename: string): SourceFile {
  if (typeof text !== "string") throw new TypeError('Expected text to parse. Was the file read without "utf8"?');
  return new SourceFile(filename, text);
}
