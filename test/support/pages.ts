import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { checkout } from "./pack";

export interface Block {
  readonly line: number;
  readonly language: string;
  /** From the fence's first line: `title="main.tf" exit=1`. */
  readonly settings: Record<string, string | undefined>;
  readonly text: string;
}

export const pagePaths = ["README.md", "CONTRIBUTING.md"].concat(
  readdirSync(join(checkout, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
);

export function readPage(path: string) {
  const text = readFileSync(join(checkout, path), "utf8");
  // A fence inside a comment is hidden from readers, and counts like any other.
  const tokens = new MarkdownIt().parse(text.replace(/^(<!--|-->)$/gm, ""), {});
  const blocks = tokens
    .filter(({ type }) => type === "fence")
    .map(({ info, content, map }): Block => {
      const settings = Array.from(info.matchAll(/(\w+)=(?:"([^"]*)"|(\S+))/g), ([, name, a, b]) => [name, a ?? b]);
      return { line: map[0] + 1, language: info.split(" ")[0], settings: Object.fromEntries(settings), text: content };
    });
  const links = tokens
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []);
  const anchors = tokens
    .filter((_, index) => tokens[index - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  return { text, blocks, links, anchors };
}
