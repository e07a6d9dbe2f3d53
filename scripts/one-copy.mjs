// After `jest.resetModules()`, a chunk that loads on first use would load a second engine, whose classes and tables the
// first does not know. So a chunk's file exports only a function that defines it, and each copy of tfwalk calls that
// once. The table of a copy is in the bundler's runtime, which its entry points share.

const REQUIRE_CHUNK = /\brequire\(`\.\/([\w-]+\.js)`\)/g;
const SHEBANG = /^(#!.*\n)?/;

const LOADER = `
var chunks = new Map();
exports.loadChunk = function loadChunk(name, requireDefinition) {
  if (chunks.has(name)) return chunks.get(name);
  var chunk = {};
  chunks.set(name, chunk);
  try {
    requireDefinition()(chunk, loadChunk);
  } catch (failure) {
    chunks.delete(name);
    throw failure;
  }
  return chunk;
};
`;

/** `libraryNames` are those of the entry points that other programs load. */
export function oneCopy(libraryNames) {
  return {
    name: "one-copy",
    generateBundle(_, files) {
      const chunks = Object.values(files).filter(({ type }) => type === "chunk");
      const runtime = chunks.find(({ name }) => name === "rolldown-runtime");
      const header = `var{loadChunk}=require("./${runtime.fileName}");`;
      // Node runs an entry point as it is, even where a chunk requires it.
      const isDefinition = (chunk) => chunk !== runtime && (!chunk.isEntry || chunk.name === "builtins");
      const throughTable = (call, name) => (isDefinition(files[name]) ? `loadChunk("${name}",()=>${call})` : call);
      for (const chunk of chunks.filter((each) => each !== runtime)) {
        // A test may replace the file system once the library is loaded, and still call a function.
        if (chunk.isEntry && libraryNames.includes(chunk.name)) chunk.code += "\nrequire(`./builtins.js`);\n";
        const code = chunk.code.replace(REQUIRE_CHUNK, throughTable);
        chunk.code = isDefinition(chunk)
          ? `module.exports=(function(exports,loadChunk){${code}\n});`
          : code.replace(SHEBANG, (line) => line + header);
      }
      runtime.code += LOADER;
    },
  };
}
