/** The comment that ends just above a line (counted from 1): a run of `--` lines, or one `--[[ ]]`. */
export function commentAbove(lines: readonly string[], line: number): string | undefined {
  const text = (blockComment(lines, line - 2) ?? lineComments(lines, line - 2)).join("\n").trim();
  return text === "" ? undefined : text;
}

function lineComments(lines: readonly string[], last: number): string[] {
  let first = last + 1;
  while (lines[first - 1]?.trimStart().startsWith("--") === true) first--;
  return lines.slice(first, last + 1).map((text) => text.trim().replace(/^-+ ?/, ""));
}

function blockComment(lines: readonly string[], last: number): string[] | undefined {
  const closer = /(--)?\]=*\]$/;
  if (!closer.test(lines[last]?.trimEnd() ?? "")) return undefined;
  const body: string[] = [];
  for (let at = last; at >= 0; at--) {
    const text = lines[at]?.trim() ?? "";
    if (at < last && closer.test(text)) break;
    body.push(text.replace(/^--\[=*\[/, "").replace(closer, ""));
    if (/^--\[=*\[/.test(text)) return body.reverse();
  }
  return undefined;
}
