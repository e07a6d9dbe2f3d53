import { join, posix, relative, resolve, sep } from "node:path";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { FileStatus, FileSystem } from "@tfwalk/hcl/file-system";
import { compareText } from "@tfwalk/hcl/values/text";
import { fileFailure } from "../../files/failure";
import { isWithin } from "../../files/within";
import type { ModulePackage } from "./supply";

/** A path inside a mounted package, with its links followed. The package's top is the empty path. */
interface Place {
  readonly mount: string;
  readonly content: ModulePackage;
  readonly path: string;
}

const MOST_LINKS = 40;

const listings = new WeakMap<ModulePackage, ReadonlyMap<string, ReadonlySet<string>>>();

/** Shows fetched packages where `init` would have put them, so that `path.module` has OpenTofu's value. */
export class PackageFiles implements FileSystem {
  readonly #base: FileSystem;
  readonly #folder: string;
  readonly #packages = new Map<string, ModulePackage>();

  /** `folder` is the one that holds `modules.json`. */
  constructor(base: FileSystem, folder: string) {
    this.#base = base;
    this.#folder = folder;
  }

  /** Hides whatever is installed under `key`, and gives the package's absolute folder. */
  mount(key: string, content: ModulePackage): string {
    this.#packages.set(key, content);
    return join(this.#folder, key);
  }

  holds(path: string): boolean {
    return isWithin(this.#folder, path) && this.#packages.has(relative(this.#folder, path).split(sep)[0] ?? "");
  }

  status(path: string): FileStatus | undefined {
    const place = this.#find(path);
    if (place === undefined) return this.#base.status(path);
    const file = place.content.files.get(place.path);
    if (file !== undefined) return { kind: "file", size: file.length };
    return foldersOf(place.content).has(place.path) ? { kind: "directory", size: 0 } : undefined;
  }

  read(path: string): Uint8Array {
    const place = this.#find(path);
    if (place === undefined) return this.#base.read(path);
    const file = place.content.files.get(place.path);
    if (file === undefined) throw fileFailure(foldersOf(place.content).has(place.path) ? "EISDIR" : "ENOENT");
    return file;
  }

  readChunks(path: string): Iterable<Uint8Array> {
    return this.holds(resolve(path)) ? [this.read(path)] : this.#base.readChunks(path);
  }

  list(path: string): readonly string[] {
    const place = this.#find(path);
    if (place === undefined) return this.#base.list(path);
    const names = foldersOf(place.content).get(place.path);
    if (names === undefined) throw fileFailure(place.content.files.has(place.path) ? "ENOTDIR" : "ENOENT");
    return [...names].sort(compareText);
  }

  realPath(path: string): string {
    const place = this.#find(path);
    if (place === undefined) return this.#base.realPath(path);
    if (this.status(path) === undefined) throw fileFailure("ENOENT");
    return join(place.mount, place.path);
  }

  #find(path: string): Place | undefined {
    const absolute = resolve(path);
    if (!isWithin(this.#folder, absolute)) return undefined;
    const [key = "", ...names] = relative(this.#folder, absolute).split(sep);
    const content = this.#packages.get(key);
    return content && { mount: join(this.#folder, key), content, path: followLinks(content, names) };
  }
}

function followLinks({ links }: ModulePackage, names: readonly string[]): string {
  const pending = names.toReversed();
  const reached: string[] = [];
  let followed = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === "" || name === ".") continue;
    const target = name === ".." ? undefined : links.get([...reached, name].join("/"));
    if (target?.startsWith("/") === true || (name === ".." && reached.length === 0))
      throw new ValueError("it is a link that leads out of its module's package");
    if (name === "..") reached.pop();
    else if (target === undefined) reached.push(name);
    else if (++followed > MOST_LINKS) throw fileFailure("ELOOP");
    else pending.push(...target.split("/").reverse());
  }
  return reached.join("/");
}

/** The names in each folder of a package. */
export function foldersOf(content: ModulePackage): ReadonlyMap<string, ReadonlySet<string>> {
  const known = listings.get(content);
  if (known !== undefined) return known;
  const folders = new Map([["", new Set<string>()]]);
  for (let path of [...content.files.keys(), ...content.links.keys()]) {
    for (let isNew = true; isNew;) {
      const parent = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
      isNew = !folders.has(parent);
      folders.set(parent, (folders.get(parent) ?? new Set<string>()).add(posix.basename(path)));
      path = parent;
    }
  }
  listings.set(content, folders);
  return folders;
}
