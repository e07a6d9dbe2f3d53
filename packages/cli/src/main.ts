#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { run } from "./run";

// Opened first, because the parts of Node that load after a flag is set must be compiled anew.
process.stdout.on("error", () => undefined);
// A run is short, and keeps nearly all that it makes. So the young generation grows at once, and the optimiser
// delivers plain code early instead of inlined code after the work is done.
setFlagsFromString("--semi-space-growth-factor=32");
setFlagsFromString("--no-turbo-inlining");

// All output is written by then. This skips taking the heap apart, and ends whatever a module of the user left open.
void run(process.argv.slice(2), process).then((status) => process.exit(status));
