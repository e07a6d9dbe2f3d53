import { evaluateSource } from "../test-support/evaluate";
import { KNOWN_DIFFERENCES, NEEDS_MODULE, readRecordings, recordingFiles } from "../test-support/recordings";
import { reportValue } from "../values/report";

function answer(source: string) {
  const { value, diagnostics } = evaluateSource(source);
  if (diagnostics[0] !== undefined) return { error: diagnostics[0] };
  const report = reportValue(value, { showSensitive: true });
  return { value: report.value, type: report.type, unknown: report.unknown, sensitive: report.sensitive };
}

describe.each(recordingFiles())("%s", (name) => {
  for (const { expr, expected } of readRecordings(name).filter((recording) => !NEEDS_MODULE.test(recording.expr))) {
    test(expr, () => expect(answer(expr)).toEqual(expected));
  }
});

describe("a known difference has tfwalk's own answer, which is not OpenTofu's", () => {
  for (const { expr, expected, own } of readRecordings(KNOWN_DIFFERENCES)) {
    test(expr, () => {
      expect(answer(expr)).toEqual(own);
      expect(answer(expr)).not.toEqual(expected);
    });
  }
});
