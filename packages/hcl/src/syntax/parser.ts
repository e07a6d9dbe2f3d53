import type { Diagnostic } from "../diagnostics/diagnostic";
import type { SourceFile } from "../diagnostics/range";
import type { LanguageLimits } from "../limits";
import type { Body, Expression } from "./ast";
import { Items, readItems } from "./body";
import { Cursor } from "./cursor";
import { readLoneExpression } from "./expression";
import { SyntaxLog } from "./log";
import { readBareTemplate } from "./template";

export type SyntaxLimits = Pick<LanguageLimits, "nesting">;

export interface ParsedFile {
  readonly body: Body;
  readonly diagnostics: readonly Diagnostic[];
}

export interface ParsedExpression {
  readonly expression: Expression;
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Always gives a body: after an error, it holds what could be read. In top-level blocks of the `skimmedTypes`, an
 * argument may be a `SkimmedAttribute`.
 */
export function parseFile(source: SourceFile, limits: SyntaxLimits, skimmedTypes?: ReadonlySet<string>): ParsedFile {
  const cursor = new Cursor(source, limits.nesting, new SyntaxLog());
  cursor.skimmedTypes = skimmedTypes;
  const items = new Items();
  cursor.newlinesMatter = true;
  cursor.next();
  cursor.log.attempt(
    () => {
      readItems(cursor, items, "end");
    },
    () => cursor.tokenRange(),
  );
  const range = cursor.range(0, source.text.length);
  const body = { attributes: items.attributes, blocks: items.blocks, range };
  return { body, diagnostics: cursor.log.diagnostics };
}

export function parseExpression(source: SourceFile, limits: SyntaxLimits): ParsedExpression {
  return parseWith(readLoneExpression, source, limits);
}

/** Parses text that is all one template, with no quotes around it and no backslash escapes. */
export function parseTemplate(source: SourceFile, limits: SyntaxLimits): ParsedExpression {
  return parseWith(readBareTemplate, source, limits);
}

function parseWith(read: (cursor: Cursor) => Expression, source: SourceFile, limits: SyntaxLimits): ParsedExpression {
  const cursor = new Cursor(source, limits.nesting, new SyntaxLog());
  const expression = cursor.log.attempt(
    () => read(cursor),
    () => cursor.tokenRange(),
  );
  return {
    expression: expression ?? { kind: "invalid", range: cursor.range(0, source.text.length) },
    diagnostics: cursor.log.diagnostics,
  };
}
