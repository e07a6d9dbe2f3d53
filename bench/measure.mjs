import { spawnSync } from "node:child_process";

/** Runs one whole process under GNU time, which reports the peak memory of its largest process. */
export function measure(command, cwd) {
  const start = performance.now();
  const result = spawnSync("time", ["-f", "\n%M", ...command], { cwd, maxBuffer: 2 ** 30 });
  const ms = performance.now() - start;
  if (result.error) throw new Error(`The benchmark needs GNU time: ${result.error.message}`);
  if (result.status !== 0) throw new Error(`${command.join(" ")} failed in ${cwd}:\n${result.stderr}`);
  return { ms, mib: Number(String(result.stderr).trim().split("\n").at(-1)) / 1024, stdout: result.stdout };
}

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** Takes turns, so that a change in the machine's load falls on all the contestants. Gives the medians of each. */
export function alternate(rounds, ...contestants) {
  const results = Array.from({ length: rounds }, () => contestants.map((run) => run()));
  return contestants.map((_, at) => {
    const runs = results.map((round) => round[at]);
    return {
      ms: median(runs.map(({ ms }) => ms)),
      mib: median(runs.map(({ mib }) => mib)),
      stdout: String(runs[0].stdout),
    };
  });
}
