import { createInterface } from "node:readline";
import type { PlanOptions } from "@tfwalk/library/index";
import type { Invocation } from "../command";
import { styled } from "../io/line";
import { indented } from "../render/text/layout";

type Variable = Parameters<NonNullable<PlanOptions["askVariable"]>>[0];

/** Asks at the terminal for a variable's value. Ctrl-D gives none, and Ctrl-C aborts the run as well. */
export async function ask(
  { name, description = "", sensitive }: Variable,
  { host, stderr }: Invocation,
  controller: AbortController,
): Promise<string | undefined> {
  if (controller.signal.aborted) return undefined;
  await stderr.print([[styled("bold", `var.${name}`)], ...indented(description, "  "), ""]);

  const prompt = sensitive ? "  Enter a value (it will not be shown): " : "  Enter a value: ";
  // With no output, readline takes over the terminal's echo and has nowhere to repeat it.
  const output = sensitive ? undefined : host.stderr;
  const reader = createInterface({ input: host.stdin, output, prompt, terminal: true, signal: controller.signal });
  const answered = new Promise<string | undefined>((resolve) => {
    reader.once("line", resolve).once("close", resolve);
    reader.once("SIGINT", controller.abort.bind(controller));
  });
  if (sensitive) await stderr.write([prompt]);
  else reader.prompt();

  const answer = await answered;
  reader.close();
  await stderr.print(sensitive || answer === undefined ? ["", ""] : [""]);
  return answer;
}
