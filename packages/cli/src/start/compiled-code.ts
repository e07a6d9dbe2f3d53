// Compiling tfwalk's own code takes longer than reading most configurations, so the build saves V8's bytecode beside
// each chunk. A run only reads those files, and trusts them as far as it trusts the chunks.
import { readFileSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { asInShortRun, untuned } from "./v8-flags";

const CHECKSUM_BYTES = 4;

type Wrapped = (exports: unknown, require: unknown, module: Module, filename: string, folder: string) => void;

/** By the path of each chunk that was loaded from its bytecode. */
export const loadedScripts = new Map<string, Script>();

export function compiledFileOf(chunk: string): string {
  return `${chunk}.v8`;
}

/** V8 ignores bytecode from another release or other flags, and then compiles the source. */
export function scriptOf(chunk: string, source: Buffer, cachedData?: Buffer): Script {
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source.toString()}\n})`;
  return new Script(wrapped, { filename: chunk, ...(cachedData && { cachedData }) });
}

/** V8 checks neither its bytecode nor the text that it came from, so one checksum covers both. */
export function saveBytecode(chunk: string, script: Script): void {
  const bytecode = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytecode, crc32(readFileSync(chunk))));
  writeFileSync(compiledFileOf(chunk), Buffer.concat([bytecode, checksum]));
}

export function savedBytecode(chunk: string, source: Buffer): Buffer | undefined {
  try {
    const saved = readFileSync(compiledFileOf(chunk));
    const bytecode = saved.subarray(0, -CHECKSUM_BYTES);
    return saved.readUInt32LE(bytecode.length) === crc32(bytecode, crc32(source)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

/** As `require`, with the same table of modules, so that a user's provider which imports tfwalk gets these copies. */
export function requireChunk(chunk: string): unknown {
  const nodeRequire = createRequire(chunk);
  const loaded = nodeRequire.cache[chunk];
  if (loaded !== undefined) return loaded.exports;

  const source = readFileSync(chunk);
  const bytecode = savedBytecode(chunk, source);
  if (bytecode === undefined) return nodeRequire(chunk);

  const module = (nodeRequire.cache[chunk] = new Module(chunk));
  const require = (name: string): unknown => {
    if (name.startsWith("./")) return requireChunk(join(dirname(chunk), name));
    return name.startsWith("node:") ? untuned((): unknown => nodeRequire(name)) : nodeRequire(name);
  };
  const script = asInShortRun(() => scriptOf(chunk, source, bytecode));
  loadedScripts.set(chunk, script);
  const wrapped = script.runInThisContext() as Wrapped;
  wrapped(module.exports, Object.assign(require, nodeRequire), module, chunk, dirname(chunk));
  module.loaded = true;
  return module.exports;
}
