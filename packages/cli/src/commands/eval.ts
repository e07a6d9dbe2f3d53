import { openEvaluator, type Evaluator, type ValueReport } from "@tfwalk/library/index";
import { UsageError } from "../arguments/usage-error";
import type { Command, Invocation } from "../command";
import { linesOf } from "../io/input";
import { evalLine } from "../render/json/eval";
import { answerLines } from "../render/text/answer";
import { exitStatus, type Findings } from "../render/findings";
import { gather, printDiagnostics } from "../session/findings";
import { runWalk } from "../session/walk";

type Answer = Findings & { readonly value?: ValueReport | undefined };

export const run: Command = async (invocation) => {
  const { flags } = invocation;
  const module = flags.value("module");
  if (flags.value("state") === "-" && !flags.has("expression")) {
    throw new UsageError("With --state -, stdin holds the state, so give the expressions with -e.");
  }
  const evaluator = await runWalk(invocation, (config, options) => openEvaluator(config, { ...options, module }));
  try {
    // `--strict` judges each answer by its own gaps, not by those elsewhere in the configuration.
    await printDiagnostics(invocation, evaluator);
    const status = await answerAll(evaluator, invocation);
    return status === 0 ? exitStatus(evaluator) : status;
  } finally {
    await evaluator.close();
  }
};

async function answerAll(evaluator: Evaluator, invocation: Invocation): Promise<0 | 1> {
  const { flags, host, stderr } = invocation;
  if (flags.has("expression")) return answerEach(flags.values("expression"), evaluator, invocation);
  if (host.stdin.isTTY !== true) return answerEach(linesOf(host.stdin), evaluator, invocation);
  if (!evaluator.usable) return 1;

  const { promptedLines } = await import("../session/prompt");
  await stderr.print(["Type an expression. Tab completes names, and exit or Ctrl-D leaves."]);
  await answerEach(promptedLines(host, evaluator.completions.bind(evaluator)), evaluator, invocation);
  // At a prompt, a slip is no failure of the run.
  return 0;
}

async function answerEach(
  expressions: Iterable<string> | AsyncIterable<string>,
  evaluator: Evaluator,
  invocation: Invocation,
): Promise<0 | 1> {
  const { flags, stdout } = invocation;
  const isJson = flags.has("json");
  if (!evaluator.usable && !isJson) return 1;

  let status: 0 | 1 = 0;
  for await (const expression of expressions) {
    if (!isJson && expression.trim() === "") continue;
    const evaluated: Answer = evaluator.usable ? await evaluator.evaluate(expression) : evaluator;
    const answer = { value: evaluated.value, ...gather(flags, evaluated) };
    await (isJson ? stdout.write([evalLine(answer.value, answer)]) : printAnswer(answer, invocation));
    status ||= exitStatus(answer);
    if (stdout.isClosed) break;
  }
  return status;
}

async function printAnswer(answer: Answer, invocation: Invocation): Promise<void> {
  const { flags, stdout, stderr } = invocation;
  if (answer.value !== undefined) {
    const { value, notes } = answerLines(answer.value, flags.has("show-sensitive"));
    await stdout.print(value);
    await stderr.print(notes);
  }
  await printDiagnostics(invocation, answer);
}
