// What the build does to its two large chunks: `engine`, and `planner`, which the engine loads on first use.

export const engineChunks = {
  name: "engine-chunks",
  // The bundler loads only an `import()` lazily, and this one has to be synchronous.
  resolveId: (id, _, { kind }) =>
    kind === "require-call" && id === "./builtins" ? { id: "./builtins.js", external: true } : undefined,
  generateBundle(_, files) {
    const chunks = Object.values(files);
    const [engine, planner] = ["engine", "planner"].map((wanted) => chunks.find(({ name }) => name === wanted));
    for (const chunk of [engine, planner]) chunk.code = withPlainExports(inAscii(chunk.code));
    planner.code = withLocalImports(planner.code);
  },
};

/** Text with any other character takes twice the memory, and far longer to decode. */
function inAscii(code) {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** ESLint forbids an export that can change, so none needs a getter, which is slow to define and to call. */
function withPlainExports(code) {
  return code.replace(
    /Object\.defineProperty\(exports,`([\w$]+)`,\{enumerable:true,get:function\(\)\{return ([\w$]+)\}\}\)/g,
    "exports.$1=$2",
  );
}

/** Reads each of the engine's exports once, where the bundler would look it up at every use. */
function withLocalImports(code) {
  const uses = /\brequire_engine\.([\w$]+)/g;
  const keys = new Set(Array.from(code.matchAll(uses), ([, key]) => key));
  const locals = Array.from(keys, (key) => `engine_${key}=require_engine.${key}`);
  return code.replace(uses, "engine_$1").replace(/const require_engine=.*?;/, (line) => `${line}var ${locals.join()};`);
}
