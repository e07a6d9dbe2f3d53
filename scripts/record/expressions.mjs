// Each line of a file holds an expression and its value or error. All are evaluated in the folder context beside it.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isComposite, parse } from "./exact-json.mjs";
import { outputTypes } from "./plan-file.mjs";
import { errorsOf } from "./reading.mjs";

/** The keys of a line that are recorded. Any other, such as tfwalk's own answer, is kept. */
export const ANSWER_KEYS = ["value", "type", "unknown", "sensitive", "error", "panic"];

/** Gives an answer for each row, or an Error where there can be none. */
export function recordExpressions(file, rows, workspace) {
  workspace.copy(join(dirname(file), "context"));
  // Validation, which comes before the plan, knows no variable. So it never enters a loop over this one.
  workspace.write("recorder.tf", 'variable "recorder_pass" {\n  default = [0]\n}\n');
  const questions = rows.map(({ expr }, index) => ({ expr, name: `recorded_${index}`, sensitive: false }));
  answerAll(questions, workspace);
  if (basename(file).includes("syntax")) rewordInConsole(questions, workspace);
  return questions.map(({ answer }) => answer);
}

/** A plan gives values only if nothing fails, so it is made again without the expressions that did. */
function answerAll(questions, workspace) {
  const open = questions.filter(({ answer }) => answer === undefined);
  if (open.length === 0) return;
  for (const question of open) workspace.write(`${question.name}.tf`, outputFor(question));
  const planned = workspace.run(["plan", "-json", "-input=false", "-lock=false", "-out=.plan"]);
  const result = planned.ok ? workspace.run(["show", "-json", ".plan"]) : planned;
  for (const { name } of open) workspace.write(`${name}.tf`, undefined);

  if (result.ok) takeValues(open, result.stdout, readFileSync(workspace.path(".plan")));
  else if (takeErrors(open, errorsOf(result))) answerAll(open, workspace);
  else if (open.length === 1) open[0].answer = new Error(errorsOf(result)[0]?.summary ?? "OpenTofu crashed");
  else {
    // The failure names no expression, so each half is tried by itself.
    answerAll(open.slice(0, open.length / 2), workspace);
    answerAll(open, workspace);
  }
}

function outputFor({ name, expr, sensitive }) {
  return `output "${name}" {\n  sensitive = ${sensitive}\n  value = [for recorder_pass in var.recorder_pass : (\n${expr}\n)]\n}\n`;
}

function takeValues(questions, shown, planFile) {
  const [changes, types] = [parse(shown).output_changes, outputTypes(planFile)];
  const hasTrue = (mask) => mask === true || (isComposite(mask) && Object.values(mask).some(hasTrue));
  for (const question of questions) {
    const { after, after_unknown: unknown } = changes[question.name];
    const [, [type]] = types.get(question.name);
    question.answer = {
      value: after[0],
      type,
      ...(hasTrue(unknown) && { unknown: unknown[0] }),
      ...(question.sensitive && { sensitive: true }),
    };
  }
}

/** False if no error belongs to one of the questions. */
function takeErrors(questions, errors) {
  const byFile = new Map(questions.map((question) => [`${question.name}.tf`, question]));
  const placed = errors.filter(({ file }) => byFile.has(file));
  for (const { summary, detail = "", file } of placed) {
    const question = byFile.get(file);
    if (summary === "Output refers to sensitive values" && !question.sensitive) question.sensitive = true;
    else if (summary.includes("does not allow ephemeral")) question.answer = new Error("Wrap it in ephemeralasnull()");
    else question.answer ??= { error: summary, ...(detail.includes("panic") && { panic: true }) };
  }
  return placed.length > 0;
}

/** What surrounds an expression changes the words of a syntax error. The console parses it bare. */
function rewordInConsole(questions, workspace) {
  for (const { expr, answer } of questions.filter(({ answer }) => answer.error !== undefined)) {
    answer.error =
      errorsOf({ ...workspace.run(["console"], { input: `${expr}\n` }), stdout: "" })[0]?.summary ?? answer.error;
  }
}
