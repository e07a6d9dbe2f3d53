import { EventEmitter } from "node:events";
import { Readable, Writable } from "node:stream";
import { run } from "../run";

interface Settings {
  input?: string;
  env?: Record<string, string>;
  /** The streams that pose as terminals. */
  terminals?: readonly ("stdin" | "stdout" | "stderr")[];
  /** Replaces streams. */
  streams?: { stdin?: Readable; stdout?: Writable };
  /** Sees stderr as it is written, and can emit signals on the host. */
  onStderr?: (text: string, host: EventEmitter) => void;
}

/** Runs a command line with no new process. */
export async function tfwalk(args: readonly string[], settings: Settings = {}) {
  const { input = "", env = {}, terminals = [], streams, onStderr } = settings;
  const printed = { stdout: "", stderr: "" };
  const recorder = (name: keyof typeof printed) =>
    new Writable({
      write(chunk, _, done) {
        printed[name] += String(chunk);
        done();
        if (name === "stderr") onStderr?.(String(chunk), host);
      },
    });
  const host = Object.assign(new EventEmitter(), {
    stdin: Readable.from([Buffer.from(input)], { objectMode: false }),
    stdout: recorder("stdout"),
    stderr: recorder("stderr"),
    env,
    chdir: process.chdir,
    ...streams,
  });
  for (const name of terminals) Object.assign(host[name], { isTTY: true });
  const status = await run(args, host);
  return { status, ...printed };
}
