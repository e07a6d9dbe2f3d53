#!/usr/bin/env node
import { join } from "node:path";
import { requireChunk } from "./start/compiled-code";
import { tuneForShortRun } from "./start/v8-flags";

tuneForShortRun();
requireChunk(join(__dirname, "program.js"));
