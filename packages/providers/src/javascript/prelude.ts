/** Runs before any library, and gives the host its helpers. They exchange only text. */
export const PRELUDE = String.raw`((print) => {
  const { parse, stringify } = JSON;
  const { Error, InternalError, Iterator, Map, Promise, Set, String, TypeError } = globalThis;
  const sourceOf = Function.prototype.call.bind(Function.prototype.toString);
  const registered = [];
  let called;

  delete globalThis.Date;
  delete Math.random;

  globalThis.$ = (fn) => {
    if (typeof fn !== "function" || !fn.name) throw new TypeError("$ takes a named function: $(function name() {})");
    registered[registered.length] = { fn, name: fn.name };
    return fn;
  };

  function show(value) {
    try {
      return (typeof value === "object" && !(value instanceof Error) && stringify(value, plain)) || String(value);
    } catch {
      return "[a value that cannot be shown]";
    }
  }

  const log = (...values) => print(values.map(show).join(" ") + "\n");
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };

  // A module that calls $ has said what it offers. Any other offers each function that it exports.
  function runModule(body) {
    const [module, before] = [{ exports: {} }, registered.length];
    body.call(module.exports, module, module.exports);
    if (registered.length > before) return;
    const offer = (name, value) => {
      if (typeof value === "function" && name && name !== "default") registered[registered.length] = { fn: value, name, isExport: true };
    };
    for (const exported of new Set([module.exports, module.exports?.default])) {
      offer(exported?.name, exported);
      for (const [name, value] of Object.entries(exported ?? {})) offer(name, value);
    }
  }

  // JSON.stringify would quietly give {} for these.
  function plain(key, value) {
    if (typeof value !== "object") return value;
    if (value instanceof Promise) throw new TypeError("the result holds a promise; functions must be synchronous");
    if (value instanceof Iterator) throw new TypeError("the result holds an iterator; spread it into an array");
    if (value instanceof Set) return [...value];
    return value instanceof Map ? Object.fromEntries(value) : value;
  }

  return {
    count: () => String(registered.length),
    name: (index) => String(registered[index].name),
    ownName: (index) => String(registered[index].fn.name),
    isExport: (index) => String(registered[index].isExport),
    source: (index) => sourceOf(registered[index].fn),
    runModule,
    call(index, json, omitted) {
      const args = parse(json);
      for (const at of parse(omitted)) args[at] = undefined;
      return stringify((called = registered[index].fn)(...args), plain) ?? "null";
    },
    engineFault: (error) => (error instanceof InternalError ? String(error.message) : ""),
    message: (error) => (typeof error === "object" && !(error instanceof Error) && stringify(error)) || String(error),
    called: () => (called ? "in the function at " + called.fileName + ":" + called.lineNumber : ""),
    stack: (error) => String(error?.stack ?? ""),
  };
})`;
