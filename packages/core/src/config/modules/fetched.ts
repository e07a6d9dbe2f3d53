import { isAbsolute, join, sep } from "node:path";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { overlayFiles } from "../../files/overlay";
import { filenameOf } from "../../files/source";
import type { LoadContext } from "../context";
import { ParseCache } from "../parse-cache";
import { PackageFiles } from "./package-files";
import type { ModuleSupply, RemoteRequest } from "./supply";

/** The modules that one load takes from a supply. */
export class FetchedModules {
  /** Its files show the packages too. */
  readonly context: LoadContext;
  readonly #supply: ModuleSupply;
  readonly #files: PackageFiles;
  /** A cache that outlives the load could hold another version's files under the same paths. */
  readonly #uncached: LoadContext;

  constructor(context: LoadContext, supply: ModuleSupply) {
    this.#supply = supply;
    this.#files = new PackageFiles(context.files, join(context.dataDirectory, "modules"));
    const files = overlayFiles(this.#files, context.held);
    this.context = { ...context, files, environment: { ...context.environment, files } };
    this.#uncached = { ...this.context, cache: new ParseCache() };
  }

  contextFor(folder: string): LoadContext {
    return this.#files.holds(folder) ? this.#uncached : this.context;
  }

  /** `directory` is what `init` would have recorded for the call whose names are joined in `key`. */
  find(key: string, request: RemoteRequest): { directory: string } | { reason: string } | { diagnostic: Diagnostic } {
    const { boundary, directory, env } = this.context;
    if (boundary !== undefined) {
      const detail = "A confined configuration may not choose what is downloaded. Install the module beforehand.";
      return { diagnostic: error("Modules are not fetched when confined", detail) };
    }
    const supplied = this.#supply(request);
    if (supplied.kind !== "package") return supplied;
    const { content, subdirectory } = supplied;
    const path = join(this.#files.mount(key, content), subdirectory);
    return { directory: isAbsolute(env.TF_DATA_DIR ?? "") ? path.replaceAll(sep, "/") : filenameOf(directory, path) };
  }
}
