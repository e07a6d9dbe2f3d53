import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { median } from "./measure.mjs";

async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time that each parser takes over the .tf files of a folder. */
export async function parsing(folder, rounds) {
  const [ours, theirs] = await Promise.all([import("tfwalk/hcl"), import("@cdktf/hcl2json")]);
  const files = readdirSync(folder).filter((name) => name.endsWith(".tf"));
  const texts = files.map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  const times = { ours: [], theirs: [] };
  for (let round = 0; round < rounds; round++) {
    times.ours.push(await millisecondsOf(() => texts.map(([name, text]) => ours.parseFile(text, { filename: name }))));
    times.theirs.push(await millisecondsOf(() => Promise.all(texts.map(([name, text]) => theirs.parse(name, text)))));
  }
  return { ours: median(times.ours), theirs: median(times.theirs) };
}

/** The median share of building the graph, loading aside, that one transformer takes. */
export async function transformerShare(name, folder, rounds) {
  const { load, buildGraph } = await import("tfwalk");
  const shares = [];
  for (let round = 0; round < rounds; round++) {
    const config = await load(folder);
    let own = 0;
    const timed = (transformer) => ({
      name,
      transform(draft) {
        const start = performance.now();
        const diagnostics = transformer.transform(draft);
        own = performance.now() - start;
        return diagnostics;
      },
    });
    const transformers = (standard) => standard.map((one) => (one.name === name ? timed(one) : one));
    const whole = await millisecondsOf(() => buildGraph(config, { transformers, reduce: true }));
    shares.push(own / whole);
  }
  return median(shares);
}
