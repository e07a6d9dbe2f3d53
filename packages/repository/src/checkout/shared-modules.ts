import { relative } from "node:path";
import { ParseCache, type Folder, type ParsedFile, type ReadModule } from "@tfwalk/core/config/parse-cache";
import { isWithin } from "@tfwalk/core/files/within";

/** The syntax and the modules that many root modules share, so that none is parsed or decoded again for each. */
export class SharedModules {
  readonly #files = new ParseCache();
  readonly #modules = new Map<string, ReadModule>();

  /** The view of the root module in `root`. What `isOwn` picks out differs for this root alone, and is not shared. */
  cacheFor(root: string, isOwn: (path: string) => boolean = () => false): ParseCache {
    return new SharedView(this.#files, this.#modules, root, isOwn);
  }
}

class SharedView extends ParseCache {
  readonly #files: ParseCache;
  readonly #modules: Map<string, ReadModule>;
  readonly #ownModules = new Map<string, ReadModule>();
  readonly #root: string;
  readonly #isOwn: (path: string) => boolean;

  constructor(files: ParseCache, modules: Map<string, ReadModule>, root: string, isOwn: (path: string) => boolean) {
    super();
    this.#files = files;
    this.#modules = modules;
    this.#root = root;
    this.#isOwn = isOwn;
  }

  // Ranges name a file relative to the root module, so only roots that call it by the same name can share it.
  override get(path: string, parse: () => ParsedFile): ParsedFile {
    return this.#isOwn(path) ? super.get(path, parse) : this.#files.get(`${path}\0${this.#nameOf(path)}`, parse);
  }

  #nameOf(path: string): string {
    return isWithin(this.#root, path) ? path.slice(this.#root.length) : relative(this.#root, path);
  }

  override module({ path, directory }: Folder, read: () => ReadModule): ReadModule {
    const modules = this.#isOwn(path) ? this.#ownModules : this.#modules;
    const key = `${path}\0${directory}`;
    const found = modules.get(key) ?? read();
    // A library's functions read files from the folder of the root that loaded it.
    if (found.module.libraries.size === 0) modules.set(key, found);
    return found;
  }
}
