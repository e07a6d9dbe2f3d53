import { createInterface, type Interface } from "node:readline";
import type { Host } from "../io/host";

const PROMPT = "> ";
const CONTINUATION = ". ";

/** The expressions typed at a terminal, until `exit` or Ctrl-D. An open bracket goes on to the next line. */
export async function* promptedLines(host: Host, completions: (prefix: string) => string[]): AsyncIterable<string> {
  const reader = createInterface({
    input: host.stdin,
    output: host.stderr,
    historySize: 1000,
    removeHistoryDuplicates: true,
    completer(line: string): [string[], string] {
      const word = line.split(/[^\p{L}\p{N}_.:-]/u).at(-1) ?? "";
      return [completions(word), word];
    },
  });
  let pending = "";
  reader.on("SIGINT", () => {
    if (pending === "" && reader.line === "") reader.close();
    else discardLine(reader);
    pending = "";
  });

  try {
    reader.prompt();
    for await (const line of reader) {
      if (pending === "" && line.trim() === "exit") return;
      pending += line;
      if (line.trim() !== "" && hasOpenBracket(pending)) {
        pending += "\n";
      } else {
        yield pending;
        pending = "";
      }
      reader.setPrompt(pending === "" ? PROMPT : CONTINUATION);
      reader.prompt(true);
    }
    host.stderr.write("\n");
  } finally {
    reader.close();
  }
}

function discardLine(reader: Interface): void {
  reader.setPrompt(PROMPT);
  reader.write(null, { ctrl: true, name: "e" });
  reader.write(null, { ctrl: true, name: "u" });
}

/** A guess, and a safe one: an empty line always ends the expression. */
function hasOpenBracket(text: string): boolean {
  const code = text.replace(/"(?:[^"\\\n]|\\.)*"|(?:#|\/\/).*/g, "");
  return code.split(/[([{]/).length > code.split(/[)\]}]/).length;
}
