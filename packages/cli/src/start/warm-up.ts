// For the build: runs one command line, and adds the functions that it compiled to the saved bytecode.
import { join } from "node:path";
import { loadedScripts, requireChunk, saveBytecode } from "./compiled-code";
import { tuneForShortRun } from "./v8-flags";

process.on("exit", () => loadedScripts.forEach((script, chunk) => saveBytecode(chunk, script)));
tuneForShortRun();
requireChunk(join(__dirname, "program.js"));
