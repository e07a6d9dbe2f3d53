import type { Lexer } from "yaml";
import { lazy } from "../lazy";

export const yaml = lazy(() => require("yaml") as typeof import("yaml"));

const ENDS_ITEM = /[,\]}]/;

/** The library's tokens, except that a `:` or `-` which ends an item in brackets is text, as in `[fd00::, -]`. */
export function* yamlTokens(text: string): Generator<string> {
  const { DOCUMENT, FLOW_END, SCALAR } = yaml().CST;
  let end = 0;
  let previous = "";
  /** The library follows such an indicator with an empty scalar. */
  let toSkip = 0;
  for (const token of lenientLexer().lex(text)) {
    // The markers stand for no text.
    if (token !== DOCUMENT && token !== FLOW_END && token !== SCALAR) end += token.length;
    const isScalar = previous === SCALAR;
    previous = token;
    if (toSkip > 0 && [":", SCALAR, ""].includes(token)) {
      toSkip--;
      continue;
    }
    toSkip = 0;
    if (isScalar && text[end] === ":" && ENDS_ITEM.test(text.charAt(end + 1))) {
      toSkip = 3;
      yield `${token}:`;
    } else if (!isScalar && token === "-" && ENDS_ITEM.test(text.charAt(end))) {
      toSkip = 2;
      yield* [SCALAR, token];
    } else yield token;
  }
}

type LexerState = (this: LexerInsides) => Generator<string, unknown>;

interface LexerInsides {
  indentNext: number;
  parseFlowCollection: LexerState;
  parseQuotedScalar: LexerState;
}

/**
 * OpenTofu lets the lines inside brackets and quotes have any indent, and real files rely on it. The library has no
 * option for that, so this reaches into its lexer, and package.json pins its version.
 */
function lenientLexer(): Lexer {
  const lexer = new (yaml().Lexer)();
  const insides = lexer as unknown as LexerInsides;
  for (const name of ["parseFlowCollection", "parseQuotedScalar"] as const) {
    const strict = insides[name];
    insides[name] = function* () {
      const { indentNext } = this;
      this.indentNext = 0;
      const next = yield* strict.call(this);
      this.indentNext = indentNext;
      return next;
    };
  }
  return lexer;
}
