// The recorded expressions that need a whole module. The evaluator's own conformance test has the rest.
import { join } from "node:path";
import { expressionsDirectory } from "@tfwalk/hcl/test-support/environment";
import { NEEDS_MODULE, parseExactly, readRecordings, recordingFiles } from "@tfwalk/hcl/test-support/recordings";
import { runCli } from "./support/cli";

const recordings = recordingFiles()
  .flatMap(readRecordings)
  .filter(({ expr }) => NEEDS_MODULE.test(expr));

let answers: string[];

beforeAll(() => {
  const input = recordings.map(({ expr }) => `${expr}\n`).join("");
  answers = runCli(["eval", join(expressionsDirectory, "context"), "--json", "--show-sensitive"], { input })
    .stdout.trimEnd()
    .split("\n");
});

recordings.forEach(({ expr, expected }, index) => {
  test(expr, () => expect(parseExactly(answers[index])).toMatchObject(expected));
});
