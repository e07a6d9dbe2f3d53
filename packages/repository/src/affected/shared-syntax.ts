import { relative } from "node:path";
import { ParseCache, type ParsedFile } from "@tfwalk/core/config/parse-cache";

/** One root module's view of the syntax that many share, so that a module is not parsed again for each of them. */
export class SharedSyntax extends ParseCache {
  readonly #shared: ParseCache;
  readonly #root: string;

  constructor(shared: ParseCache, root: string) {
    super();
    this.#shared = shared;
    this.#root = root;
  }

  // Ranges name a file relative to the root module, so only roots that call it by the same name can share it.
  override get(path: string, parse: () => ParsedFile): ParsedFile {
    return this.#shared.get(`${path}\0${relative(this.#root, path)}`, parse);
  }
}
