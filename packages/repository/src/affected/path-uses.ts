import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { scan, type FileCall } from "@tfwalk/core/references/scan";
import type { Piece } from "./pieces";

/** The places where a piece may name a file. */
export interface PathUses {
  readonly calls: readonly FileCall[];
  /** Strings that look as if they held a path, which a provider or a provisioner may open. */
  readonly texts: readonly Expression[];
}

/** A slash, `..`, or a lone file name with an extension. */
const PATH_LIKE = /\/|^\.\.$|^[\w.-]+\.[a-z]\w*$/i;
const PROSE = new Set(["description", "error_message"]);

const found = new WeakMap<Piece, PathUses>();

export function pathUsesOf(piece: Piece): PathUses {
  let uses = found.get(piece);
  if (uses === undefined) {
    const { syntax } = piece;
    const { fileCalls: calls } = scan(syntax);
    // The loader follows a module's source, and a call says what it does with its own path.
    const isCall = "type" in syntax && syntax.type === "module";
    uses = { calls, texts: isCall ? [] : pathLikeTexts(syntax, new Set(calls.map(({ call }) => call.args[0]))) };
    found.set(piece, uses);
  }
  return uses;
}

/** Syntax is plain data, so one loop finds the strings in every kind of node. */
function pathLikeTexts(syntax: object, skipped: ReadonlySet<unknown>): Expression[] {
  const texts: Expression[] = [];
  const pending: unknown[] = [syntax];
  for (const node of pending) {
    if (typeof node !== "object" || node === null || skipped.has(node)) continue;
    if ("expression" in node && "name" in node && PROSE.has(String(node.name))) continue;
    const text = node as Expression;
    const parts =
      text.kind === "template" ? text.parts : text.kind === "call" && text.name === "format" ? text.args : [text];
    if (parts.some(isPathLike)) texts.push(text);
    // A template's literal parts mean nothing alone.
    const children: unknown[] =
      text.kind === "template" ? parts.filter((part) => !isPathLike(part)) : Object.values(node);
    for (const child of children) pending.push(child);
  }
  return texts;
}

function isPathLike(node: object): boolean {
  return "kind" in node && node.kind === "string" && "value" in node && PATH_LIKE.test(String(node.value));
}
