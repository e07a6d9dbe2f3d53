import type { QuickJSHandle, VmCallResult } from "quickjs-emscripten-core";
import type { Limits } from "@tfwalk/core/limits";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { LibraryFile } from "../fetch/library-file";
import type { ScriptLog } from "../sandbox/log";
import { scriptError } from "../sandbox/outcome";
import type { Snapshot } from "../sandbox/snapshot";
import { outOfMemory, tooDeep, Watchdog } from "../sandbox/watchdog";
import { newEngine, type Engine } from "./engine";
import { readSyntax, type LibrarySyntax } from "./library-syntax";
import { PRELUDE } from "./prelude";

type Helper =
  | "count"
  | "name"
  | "ownName"
  | "isExport"
  | "source"
  | "runModule"
  | "call"
  | "engineFault"
  | "message"
  | "called"
  | "stack";

export interface LoadedLibrary {
  readonly registrations: readonly Registration[];
  /** The functions and variables that it declares in the scope that all libraries share. */
  readonly globals: readonly string[];
}

/** A function that a library passed to `$`, or exports. */
export interface Registration {
  readonly index: number;
  readonly name: string;
  readonly source: string;
  /** The JSDoc comment above it. */
  readonly comment: string | undefined;
}

/** The file and line of a frame in a QuickJS stack: `at f (lib.js:3:9)`, or `at lib.js:3:9`. */
const FRAME = /^ +at (?:[^\n(]* \()?([^\n]+?:\d+):\d+\)?$/gm;
const PRELUDE_NAME = "<sandbox>";
const LACKS_MODULE = /ReferenceError: '?(module|exports)'? is not defined/;

/** The libraries of one configuration, in one global scope. A failure is a ValueError or a Refusal. */
export class JavaScriptRuntime {
  readonly #engine: Engine;
  readonly #limits: Limits;
  readonly #watchdog: Watchdog;
  readonly #helpers: QuickJSHandle;
  /** The state after the last library that loaded. Every call starts from it. */
  #loaded: Snapshot;

  static async start(limits: Limits, log: ScriptLog): Promise<JavaScriptRuntime> {
    return new JavaScriptRuntime(await newEngine(limits), limits, log);
  }

  private constructor(engine: Engine, limits: Limits, log: ScriptLog) {
    const { context } = engine;
    const print = context.newFunction("print", (text) => {
      log.add(context.getString(text));
    });
    const prelude = context.evalCode(PRELUDE, PRELUDE_NAME, { type: "global" }).unwrap();
    this.#engine = engine;
    this.#limits = limits;
    this.#watchdog = new Watchdog(limits);
    this.#helpers = context.callFunction(prelude, context.undefined, print).unwrap();
    this.#loaded = engine.snapshot();
  }

  /** Runs a library. One that fails leaves nothing behind. */
  load(file: LibraryFile): LoadedLibrary {
    const syntax = readSyntax(file, this.#watchdog);
    try {
      // A bundle that finds no `module` declares a global, which other libraries may use.
      if (!syntax.isModule) return { registrations: this.#load(file.name, syntax, false), globals: syntax.globals };
    } catch (error) {
      if (!(error instanceof ValueError && LACKS_MODULE.test(error.message))) throw error;
    }
    return { registrations: this.#load(file.name, syntax, true), globals: [] };
  }

  #load(filename: string, { code, comments }: LibrarySyntax, asModule: boolean): Registration[] {
    const registrations = this.#run(() => {
      const first = Number(this.#ask("count"));
      const text = asModule ? `(function (module, exports) {${code.replace(/^#!/, "//")}\n})` : code;
      const result = this.#unwrap(this.#engine.context.evalCode(text, filename, { type: "global" }));
      if (asModule) this.#unwrap(this.#invoke("runModule", [result]));
      return Array.from({ length: Number(this.#ask("count")) - first }, (_, offset) => {
        const index = first + offset;
        const about = (helper: Helper): string => this.#ask(helper, String(index));
        const [name, isExport] = [about("name"), about("isExport") === "true"];
        const subjects = isExport ? [name, `.${name}`, about("ownName")] : [name];
        const comment = subjects.map((subject) => comments.get(subject)).find(Boolean);
        return { index, name, source: about("source"), comment };
      });
    });
    this.#loaded = this.#engine.snapshot();
    return registrations;
  }

  /** Takes a JSON array of arguments, with the indexes of those that are left out. Gives the result as JSON. */
  call(index: number, args: string, omitted: readonly number[]): string {
    const result = this.#run(() => this.#ask("call", String(index), args, JSON.stringify(omitted)));
    if (result.length > this.#limits.valueSize) throw limitExceeded("valueSize", this.#limits.valueSize, "This result");
    return result;
  }

  #run<T>(work: () => T): T {
    return this.#watchdog.run(() => {
      this.#engine.restore(this.#loaded);
      return work();
    });
  }

  #ask(helper: Helper, ...args: string[]): string {
    const handles = args.map((text) => this.#engine.context.newString(text));
    return this.#textOf(this.#unwrap(this.#invoke(helper, handles)));
  }

  #invoke(helper: Helper, args: QuickJSHandle[]): VmCallResult<QuickJSHandle> {
    const { context } = this.#engine;
    this.#checkMemory();
    return context.callFunction(context.getProp(this.#helpers, helper), this.#helpers, args);
  }

  #unwrap(result: VmCallResult<QuickJSHandle>): QuickJSHandle {
    this.#checkMemory();
    if (result.error === undefined) return result.value;
    const { error } = result;
    const fault = this.#describe("engineFault", error);
    if (fault === "stack overflow") throw tooDeep(`The script at ${this.#placeOf(error) ?? "this call"}`);
    if (fault === "out of memory" || fault === "string too long") throw outOfMemory(this.#limits);
    const message = this.#describe("message", error) ?? "the script threw a value that cannot be shown";
    // Only an Error knows where it was made.
    const place = this.#placeOf(error) ?? this.#describe("called", error) ?? "";
    throw scriptError(place === "" ? message : `${place}: ${message}`);
  }

  #placeOf(error: QuickJSHandle): string | undefined {
    const stack = this.#describe("stack", error)?.slice(0, 4096) ?? "";
    const places = Array.from(stack.matchAll(FRAME), (frame) => frame[1] ?? "");
    return places.find((place) => !place.startsWith("<"));
  }

  /** Reading what was thrown can run the script's getters, which may throw in turn. */
  #describe(helper: Helper, error: QuickJSHandle): string | undefined {
    const result = this.#invoke(helper, [error]);
    return result.error === undefined ? this.#textOf(result.value) : undefined;
  }

  #textOf(handle: QuickJSHandle): string {
    const text = this.#engine.context.getString(handle);
    this.#checkMemory();
    return text;
  }

  #checkMemory(): void {
    if (this.#engine.ranOutOfMemory()) throw outOfMemory(this.#limits);
  }
}
