import type { Limits } from "@tfwalk/core/limits";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { ScriptLog } from "../sandbox/log";
import { scriptError } from "../sandbox/outcome";
import { outOfMemory, tooDeep, Watchdog } from "../sandbox/watchdog";
import { PAGE_SIZE, wasm, type WasmMemory } from "../sandbox/webassembly";
import { confineModule, GLOBAL_PREFIX } from "./binary";
import { ABI } from "./glue";
import { EmptySystem, Exit } from "./system";

interface GoExports {
  readonly memory: WasmMemory;
  readonly _initialize: () => void;
  readonly [ABI.describe]: () => void;
  readonly [ABI.call]: (index: number, size: number) => void;
}

/** The whole state of a library once its package is initialised. */
interface Initialised {
  readonly memory: Uint8Array;
  readonly globals: readonly unknown[];
  readonly ticks: bigint;
}

const WASI = "wasi_snapshot_preview1";
const KEPT_OUTPUT = 2 ** 16;

/** A built Go library in its sandbox. Every call starts from the same state. A failure is a ValueError or a Refusal. */
export class GoMachine {
  readonly #module: object;
  readonly #limits: Limits;
  readonly #log: ScriptLog;
  readonly #watchdog: Watchdog;
  readonly #system: EmptySystem;
  #exports: GoExports | undefined;
  #globals: { value: unknown }[] = [];
  #initialised: Initialised | undefined;
  #input: Uint8Array = Buffer.of();
  #output = "";
  /** The end of what it printed, where Go explains a fatal error. */
  #printed = "";

  constructor(name: string, bytes: Uint8Array, limits: Limits, log: ScriptLog) {
    this.#module = compile(name, bytes, limits);
    this.#limits = limits;
    this.#log = log;
    this.#watchdog = new Watchdog(limits);
    this.#system = new EmptySystem({
      memory: () => new DataView(this.#buffer()),
      print: (text) => {
        log.add(text);
        this.#printed = (this.#printed + text.slice(-KEPT_OUTPUT)).slice(-KEPT_OUTPUT);
      },
    });
  }

  /** Gives the manifest, as JSON. */
  describe(): string {
    return this.#run((exports) => exports[ABI.describe]());
  }

  /** Takes a JSON array of arguments, and gives the answer as JSON. */
  call(index: number, args: string): string {
    this.#input = Buffer.from(args);
    return this.#run((exports) => exports[ABI.call](index, this.#input.length));
  }

  #run(work: (exports: GoExports) => void): string {
    return this.#watchdog.run(() => {
      this.#output = this.#printed = "";
      try {
        work(this.#reset());
        return this.#output;
      } catch (error) {
        this.#exports = undefined;
        // The error of a trap comes from another realm under some test runners.
        throw error instanceof Exit || (error as Error).name === "RuntimeError" ? this.#explain(error as Error) : error;
      }
    });
  }

  #reset(): GoExports {
    const initialised = this.#initialised;
    // Memory cannot shrink, so an instance whose memory has grown is replaced.
    const isReusable = this.#exports?.memory.buffer.byteLength === initialised?.memory.length;
    const exports = (isReusable ? this.#exports : undefined) ?? this.#instantiate();
    if (initialised === undefined) {
      exports._initialize();
      const globals = this.#globals.map(({ value }) => value);
      this.#initialised = { memory: new Uint8Array(exports.memory.buffer).slice(), globals, ticks: this.#system.ticks };
      return exports;
    }
    exports.memory.grow((initialised.memory.length - exports.memory.buffer.byteLength) / PAGE_SIZE);
    new Uint8Array(exports.memory.buffer).set(initialised.memory);
    for (const [index, global] of this.#globals.entries()) {
      if (global.value !== initialised.globals[index]) global.value = initialised.globals[index];
    }
    this.#system.ticks = initialised.ticks;
    return exports;
  }

  #instantiate(): GoExports {
    const wanted = wasm.Module.imports(this.#module).filter(({ module }) => module === WASI);
    const { exports } = new wasm.Instance(this.#module, {
      [WASI]: Object.fromEntries(wanted.map(({ name }) => [name, this.#system.provide(name)])),
      [ABI.module]: {
        read: (address: number) => new Uint8Array(this.#buffer()).set(this.#input, address >>> 0),
        write: (address: number, size: number) => {
          if (size >>> 0 > this.#limits.valueSize)
            throw limitExceeded("valueSize", this.#limits.valueSize, "This result");
          this.#output = Buffer.from(this.#buffer(), address >>> 0, size).toString();
        },
      },
    });
    const globals = Object.entries(exports).filter(([name]) => name.startsWith(GLOBAL_PREFIX));
    this.#globals = globals.map(([, global]) => global as { value: unknown });
    return (this.#exports = exports as GoExports);
  }

  #buffer(): ArrayBuffer {
    return this.#exports?.memory.buffer ?? new ArrayBuffer(0);
  }

  #explain({ message }: Error): Error {
    const fatal = /^(?:fatal error|panic): .*/m.exec(this.#printed)?.[0];
    if (fatal === undefined) return scriptError(message);
    // Go's dump of its goroutines is of no use to the reader.
    this.#log.add(
      this.#log
        .take()
        .split(/^(?:runtime|fatal error|panic): /m, 1)
        .join(""),
    );
    if (fatal.includes("out of memory")) return outOfMemory(this.#limits);
    return fatal.includes("stack overflow") ? tooDeep("A Go function") : scriptError(fatal);
  }
}

function compile(name: string, bytes: Uint8Array, limits: Limits): object {
  let module: object;
  try {
    module = new wasm.Module(confineModule(bytes, limits.scriptMemory));
  } catch {
    throw new ValueError(
      `${name} is not WebAssembly, or is damaged, or starts with more memory than a script may have.`,
    );
  }
  const exported = wasm.Module.exports(module).map((one) => one.name);
  const isOurs = ["memory", "_initialize", ABI.describe, ABI.call].every((wanted) => exported.includes(wanted));
  const foreign = wasm.Module.imports(module).find(
    (one) => one.kind !== "function" || (one.module !== WASI && one.module !== ABI.module),
  );
  if (!isOurs) throw new ValueError(`${name} was not made by "tfwalk provider build", or was made by a newer tfwalk.`);
  if (foreign !== undefined)
    throw new ValueError(`${name} imports ${foreign.module}.${foreign.name}, which the sandbox does not have.`);
  return module;
}
