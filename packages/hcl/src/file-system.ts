export interface FileStatus {
  readonly kind: "file" | "directory" | "other";
  readonly size: number;
}

/**
 * Every read goes through this, so that files can live in memory or be confined to one folder. Paths are absolute,
 * and symbolic links are followed. A failed read throws a ValueError that names the cause but not the path, and a
 * forbidden one throws a Refusal.
 */
export interface FileSystem {
  /** Undefined where nothing exists. */
  status(path: string): FileStatus | undefined;
  read(path: string): Uint8Array;
  /** For a file that is too large to hold. Each chunk is valid only until the next. */
  readChunks(path: string): Iterable<Uint8Array>;
  /** The names in a folder, sorted. */
  list(path: string): readonly string[];
  realPath(path: string): string;
}
