#!/usr/bin/env node
import { join } from "node:path";
import { requireChunk } from "./start/compiled-code";
import { tuneForShortRun } from "./start/v8-flags";

// Opened first, because the parts of Node that load after a flag is set must be compiled anew.
process.stdout.on("error", () => undefined);
tuneForShortRun();
requireChunk(join(__dirname, "program.js"));
