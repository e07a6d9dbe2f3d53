import type { Host } from "../io/host";
import { untuned } from "./v8-flags";

/** This process as a host. To open a stream, Node loads more of its own modules. */
export const ownProcess: Host = {
  get stdin() {
    return untuned(() => process.stdin);
  },
  get stdout() {
    return untuned(() => process.stdout);
  },
  get stderr() {
    return untuned(() => process.stderr);
  },
  descriptors: { stdout: 1, stderr: 2 },
  env: process.env,
  chdir: (directory) => process.chdir(directory),
  once: (signal, listener) => process.once(signal, listener),
  off: (signal, listener) => process.off(signal, listener),
};
