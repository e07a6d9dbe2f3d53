import { sep } from "node:path";

export function asFolder(path: string): string {
  return path.endsWith(sep) ? path : path + sep;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(asFolder(folder));
}
