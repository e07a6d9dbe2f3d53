// After `jest.resetModules()`, a chunk that loads on first use would load a second engine, whose classes and tables the
// first does not know. So the chunks of one installation find each other through a table that outlives such a reset.

const REQUIRE_CHUNK = /\brequire\((`\.\/[\w-]+\.js`)\)/g;
const SHEBANG = /^(#!.*\n)?/;

export const oneCopy = {
  name: "one-copy",
  generateBundle(_, files) {
    const chunks = Object.values(files).filter(({ type }) => type === "chunk");
    // The engine's name tells builds apart. `__dirname` would throw in a user's bundle that is an ES module.
    const build = chunks.find(({ name }) => name === "engine").fileName;
    const table = `var loadedChunks=globalThis[Symbol.for("tfwalk ${build} in "+module.path)]??={};`;
    for (const chunk of chunks) {
      const code = chunk.code.replace(REQUIRE_CHUNK, "(loadedChunks[$1]??=require($1))");
      if (code !== chunk.code) chunk.code = code.replace(SHEBANG, (line) => line + table);
    }
  },
};
