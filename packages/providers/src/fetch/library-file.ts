import { ValueError } from "@tfwalk/hcl/diagnostics/failure";

export interface LibraryFile {
  /** What messages call it. Its extension tells TypeScript from JavaScript. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** A remote library is not at hand, so nobody knows which functions it has. */
export class NotFetched extends ValueError {}

/** Whether a file in a folder of libraries is one of them. */
export function isLibraryName(name: string): boolean {
  return /\.[jt]s$/.test(name) && !/\.(d|test|spec)\.[jt]s$/.test(name);
}
