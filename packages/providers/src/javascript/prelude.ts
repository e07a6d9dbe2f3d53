/** Runs before any library, and gives the host its helpers. They exchange only text. */
export const PRELUDE = String.raw`(() => {
  const { parse, stringify } = JSON;
  const { Error, InternalError, Iterator, Map, Promise, Set, String, TypeError } = globalThis;
  const sourceOf = Function.prototype.call.bind(Function.prototype.toString);
  const registered = [];
  let called;

  delete globalThis.Date;
  delete Math.random;

  globalThis.$ = (fn) => {
    if (typeof fn !== "function" || !fn.name) throw new TypeError("$ takes a named function: $(function name() {})");
    registered[registered.length] = fn;
    return fn;
  };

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
    source: (index) => sourceOf(registered[index]),
    call: (index, args) => stringify((called = registered[index])(...parse(args)), plain) ?? "null",
    engineFault: (error) => (error instanceof InternalError ? String(error.message) : ""),
    message: (error) => (typeof error === "object" && !(error instanceof Error) && stringify(error)) || String(error),
    called: () => (called ? "in the function at " + called.fileName + ":" + called.lineNumber : ""),
    stack: (error) => String(error?.stack ?? ""),
  };
})()`;
