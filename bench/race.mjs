import { alternate, measure } from "./measure.mjs";

const ANSWERS = {
  graph: {
    tofu: ["graph"],
    ofTofu: (dot) =>
      Array.from(dot.matchAll(/"\[root\] (.+)" -> "\[root\] (.+)"/g), ([, from, to]) =>
        `${from} ${to}`.replaceAll('\\"', '"'),
      ),
    ofTfwalk: ({ edges }) => edges.map(({ from, to }) => `${from} ${to}`),
  },
  plan: {
    tofu: ["plan", "-input=false", "-lock=false", "-no-color"],
    ofTofu: (text) => /digest += "(\w+)"/.exec(text)?.slice(1) ?? [],
    ofTfwalk: ({ outputs }) => [outputs.digest.value],
  },
};

/** Times one command of both tools in a folder. It throws unless their answers agree. `tofu init` is not timed. */
export function race(tfwalk, command, folder, rounds) {
  const { tofu } = ANSWERS[command];
  measure(["tofu", "init", "-backend=false"], folder);
  const [theirs, ours] = alternate(
    rounds,
    () => measure(["tofu", ...tofu], folder),
    () => measure([...tfwalk, command, "--json"], folder),
  );
  checkAgreement(command, theirs, ours);
  return { theirs, ours };
}

export function checkAgreement(command, theirs, ours) {
  const { ofTofu, ofTfwalk } = ANSWERS[command];
  const [expected, actual] = [ofTofu(theirs.stdout), ofTfwalk(JSON.parse(ours.stdout))];
  if (expected.length === 0 || expected.sort().join("\n") !== actual.sort().join("\n")) {
    throw new Error(`tofu and tfwalk disagree on ${command}`);
  }
}
