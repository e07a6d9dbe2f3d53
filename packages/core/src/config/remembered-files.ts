import type { FileSystem } from "@tfwalk/hcl/file-system";

/** Past this many bytes in all, a file is read anew each time, so that memory does not grow with what is hashed. */
const MOST_BYTES = 64 * 2 ** 20;

/** Gives each question the answer that it got first, failures included, whatever happens on the disk afterwards. */
export function rememberedFiles(files: FileSystem): FileSystem {
  const status = remembered((path) => files.status(path));
  const contents = new Map<string, Uint8Array>();
  let room = MOST_BYTES;
  const read = (path: string): Uint8Array => {
    const known = contents.get(path);
    if (known !== undefined) return known;
    const content = files.read(path);
    if (content.length <= room) {
      room -= content.length;
      contents.set(path, content);
    }
    return content;
  };
  const fits = (path: string): boolean => {
    const found = status(path);
    return found?.kind === "file" && found.size <= room;
  };
  return {
    status,
    read,
    readChunks: (path) => (contents.has(path) || fits(path) ? [read(path)] : files.readChunks(path)),
    list: remembered((path) => files.list(path)),
    realPath: remembered((path) => files.realPath(path)),
  };
}

function remembered<Answer>(ask: (path: string) => Answer): (path: string) => Answer {
  const outcomes = new Map<string, { readonly answer: Answer } | { readonly thrown: unknown }>();
  return (path) => {
    let outcome = outcomes.get(path);
    if (outcome === undefined) {
      try {
        outcome = { answer: ask(path) };
      } catch (thrown) {
        outcome = { thrown };
      }
      outcomes.set(path, outcome);
    }
    if ("thrown" in outcome) throw outcome.thrown;
    return outcome.answer;
  };
}
