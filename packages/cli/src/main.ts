#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { run } from "./run";

// A run is short, and keeps nearly all that it makes. So the young generation grows at once, and the optimiser
// delivers plain code early instead of inlined code after the work is done.
setFlagsFromString("--semi-space-growth-factor=32");
setFlagsFromString("--no-turbo-inlining");

void run(process.argv.slice(2), process).then((status) => {
  process.exitCode = status;
});
