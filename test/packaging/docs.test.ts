import { spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join, posix } from "node:path";
import { checkout, installPacked, project, shell, SLOW, writeFiles } from "../support/pack";
import { pagePaths, readPage, type Block } from "../support/pages";

// CONTRIBUTING.md has the rules for writing a page that this runs.
const RUNNABLE = ["console", "sh", "js"];

function canRun(program: string): boolean {
  if (program === "tofu" && process.env.TFWALK_REQUIRE_TOFU === "1") return true;
  return spawnSync(program, ["--help"]).error === undefined;
}

/** In what a page shows, `...` stands for any text. */
function expectOutput(output: string, shown: string) {
  const tidy = (text: string) => text.replace(/ +$/gm, "").trim();
  const parts = tidy(shown).split(/\s*\.\.\.\s*/);
  const pattern = new RegExp(`^${parts.map((part) => part.replace(/[^\w\s]/g, "\\$&")).join("[^]*")}$`);
  if (!pattern.test(tidy(output))) expect(tidy(output)).toBe(tidy(shown));
}

function scriptOf({ language, text }: Block): { script: string; shown?: string } {
  if (language === "sh") return { script: text };
  if (language === "js") {
    const shown = Array.from(text.matchAll(/\/\/ => (.*)/g), ([, line]) => line).join("\n");
    return { script: 'node --input-type=module --eval "$1"', shown };
  }
  const commands = /^\$ ((?:.*\\\n)*.*)\n/gm;
  return {
    script: Array.from(text.matchAll(commands), ([, line]) => line).join("\n"),
    shown: text.replace(commands, ""),
  };
}

describe.each(pagePaths)("%s", (path) => {
  const { text, blocks, links } = readPage(path);

  test("links to what exists", () => {
    const broken = links.filter((link) => {
      if (/^\w+:/.test(link)) return false;
      const [file, anchor] = decodeURI(link).split("#");
      const target = file === "" ? path : posix.join(posix.dirname(path), file);
      return (
        !existsSync(join(checkout, target)) || (anchor !== undefined && !readPage(target).anchors.includes(anchor))
      );
    });
    expect(broken).toEqual([]);
  });

  let folder: string | undefined;
  const unwritten: Block[] = [];

  /** The page's folder, with every file that the page has shown above `block`. */
  async function folderFor(block: Block): Promise<string> {
    if (folder === undefined) {
      await installPacked();
      folder = project();
      for (const used of new Set(text.match(/\b(fixtures|examples)\/[\w./-]*\w/g))) {
        if (existsSync(join(checkout, used))) cpSync(join(checkout, used), join(folder, used), { recursive: true });
      }
    }
    while (unwritten.length > 0 && unwritten[0].line < block.line) {
      const file = unwritten.shift();
      writeFiles(folder, { [file.settings.title]: file.text });
    }
    return folder;
  }

  for (const block of blocks) {
    const { title, skip, needs, exit = "0" } = block.settings;
    if (title !== undefined) unwritten.push(block);
    if (title !== undefined || skip !== undefined || !RUNNABLE.includes(block.language)) continue;

    (needs !== undefined && !canRun(needs) ? test.skip : test)(
      `runs line ${block.line}`,
      async () => {
        const { script, shown } = scriptOf(block);
        const { status, output } = await shell(script, await folderFor(block), block.text);
        if (status !== Number(exit)) throw new Error(`It ended with ${String(status)}, not ${exit}:\n${output}`);
        if (shown !== undefined) expectOutput(output, shown);
      },
      SLOW,
    );
  }
});
