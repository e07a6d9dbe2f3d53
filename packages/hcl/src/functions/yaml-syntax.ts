import type { CST, ParsedNode } from "yaml";
import { ValueError } from "../diagnostics/failure";
import { SourceFile } from "../diagnostics/range";
import { limitExceeded } from "../limits";
import type { CallContext } from "./define";
import { payForParts } from "./parse-cost";
import { yaml, yamlTokens } from "./yaml-lexer";

export const FORBIDDEN_CHARACTER = /[^\t\n -~\xa0-\ufffd]/;
/** Bounds a text that has many tokens and few separators. */
const STEPS_PER_TOKEN = 5;
/** The library's objections to what OpenTofu accepts. */
const TOLERATED = /^Comments must be separated|^Invalid escape sequence \\'$/;

export function malformedYaml(text: string, offset: number, cause: string): ValueError {
  const { line, column } = new SourceFile("YAML", text).positionAt(offset);
  return new ValueError(`the YAML is malformed at line ${line}, column ${column}: ${cause}`);
}

/** The one document in `text`, whose lines must end in LF. Scalars stay text. */
export function parseYaml(text: string, context: CallContext): ParsedNode | null {
  const forbidden = text.search(FORBIDDEN_CHARACTER);
  if (forbidden >= 0) throw malformedYaml(text, forbidden, "a control character needs an escape in double quotes");
  payForParts(text, ",:\n", context);
  const composer = new (yaml().Composer)({
    schema: "failsafe",
    uniqueKeys: false,
    merge: false,
    keepSourceTokens: true,
    resolveKnownTags: false,
  });
  const documents = [...composer.compose(syntaxTree(text, context))];
  const [document, extra] = documents.filter(({ directives, range }) => directives.docStart ?? range[0] < range[1]);
  if (document === undefined) throw new ValueError("the YAML has no document");
  const failure = documents.flatMap(({ errors }) => errors).find(({ message }) => !TOLERATED.test(message));
  if (failure !== undefined) throw malformedYaml(text, failure.pos[0], failure.message);
  if (extra !== undefined) throw malformedYaml(text, extra.range[0], "only one document is allowed");
  return document.contents;
}

function* syntaxTree(text: string, context: CallContext): Generator<CST.Token> {
  const { nesting } = context.environment.limits;
  const parser = new (yaml().Parser)();
  let previous = "\n";
  for (const token of yamlTokens(text)) {
    context.spend(STEPS_PER_TOKEN);
    const isTabbed = previous === "\n" ? token.startsWith("\t") : previous === "-" && /^ *\t/.test(token);
    if (isTabbed && !parser.stack.some(({ type }) => type === "flow-collection" || type === "block-scalar")) {
      throw malformedYaml(text, parser.offset, "indent with spaces, not tabs");
    }
    // A plain scalar comes after a marker, and is no indicator whatever it spells.
    previous = previous === yaml().CST.SCALAR ? "" : token;
    for (const part of parser.next(token)) {
      if (part.type === "directive" && !/^%(TAG\s|YAML\s+1\.1$)/.test(part.source)) {
        throw malformedYaml(text, part.offset, "the only directives are %YAML 1.1 and %TAG");
      }
      yield part;
    }
    // The stack also holds the document and a scalar.
    if (parser.stack.length > nesting + 2) throw limitExceeded("nesting", nesting, "This YAML");
  }
  yield* parser.end();
}
