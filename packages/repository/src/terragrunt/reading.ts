import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { stringType, type Type } from "@tfwalk/hcl/values/type";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Checkout } from "../checkout/checkout";
import { unlimited } from "../evaluation/unknowns";
import { digest, Trace, type Traced } from "./traced";

export interface ReadingOptions {
  /** An environment variable that is not set here is unknown, since the job that deploys may set it. */
  readonly isForAnyJob: boolean;
  /** Another unit's outputs, as far as they are known. */
  readonly outputsOf?: ((unit: string) => Value | undefined) | undefined;
}

/** Text that names a file which Terragrunt or a command would open. */
export interface NamedPath {
  readonly pattern: string;
  readonly range: Range | undefined;
}

/** What the files of one unit share while they are evaluated, and what they are found to touch. */
export class Reading {
  readonly checkout: Checkout;
  /** The unit's own file. */
  readonly path: string;
  readonly options: ReadingOptions;
  readonly diagnostics: Diagnostic[] = [];
  /** The files that were read or looked for, and the folders that were listed. */
  readonly touched = new Set<string>();
  readonly listed = new Set<string>();
  /** Files whose content matters but is not evaluated, such as a script or an encrypted file. */
  readonly named: NamedPath[] = [];
  /** The calls of `run_cmd`, each with the folder of the file that holds it. */
  readonly commands: { readonly folder: string; readonly range: Range }[] = [];
  /** The files that `read_terragrunt_config` is in the middle of, and the values of those that it has finished. */
  readonly configs = new Map<string, Traced | "waiting">();
  readonly files: FileSystem;
  readonly #gaps = new Map<string, Gap>();
  #trace = new Trace();

  constructor(checkout: Checkout, path: string, options: ReadingOptions) {
    this.checkout = checkout;
    this.path = path;
    this.options = options;
    this.files = this.#recording(checkout.files);
  }

  get gaps(): Gap[] {
    return [...this.#gaps.values()];
  }

  /** That of the innermost evaluation. */
  get trace(): Trace {
    return this.#trace;
  }

  traced(range: Range | undefined, compute: () => Value): Traced {
    const outer = this.#trace;
    const trace = (this.#trace = new Trace());
    try {
      return trace.finish(compute(), range);
    } finally {
      this.#trace = outer;
    }
  }

  addGap(gap: Gap): void {
    this.#gaps.set(`${gap.kind} ${gap.subject}`, gap);
  }

  /** An unknown, and the gap that explains it. `reason` ends a sentence about `subject`. */
  unknown(kind: string, subject: string, reason: string, range: Range, type: Type = stringType): Value {
    this.addGap({ kind, subject, detail: `${subject} ${reason}, so what depends on it is unknown.`, range });
    return unlimited(subject, reason, type);
  }

  #recording(files: FileSystem): FileSystem {
    const read = (path: string): Uint8Array => {
      this.touched.add(path);
      const content = files.read(path);
      this.#trace.note(() => digest(content));
      return content;
    };
    return {
      read,
      readChunks: (path) => {
        this.touched.add(path);
        this.#trace.note(() => Array.from(files.readChunks(path), digest).join());
        return files.readChunks(path);
      },
      realPath: (path) => files.realPath(path),
      status: (path) => {
        this.touched.add(path);
        const status = files.status(path);
        this.#trace.note(() => status?.kind ?? "");
        return status;
      },
      list: (path) => {
        this.listed.add(path);
        const names = files.list(path);
        this.#trace.note(() => names.join("/"));
        return names;
      },
    };
  }
}
