import { resolve } from "node:path";
import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import { addressTarget, type Target } from "../pieces/cause";

/** A module's folder, with each place in the tree where it is called. */
export interface Folder {
  readonly path: string;
  readonly trees: readonly ModuleTree[];
}

export function foldersOf({ modules, directory }: Config): Folder[] {
  const folders = new Map<string, { path: string; trees: ModuleTree[] }>();
  for (const tree of modules.values()) {
    if (tree.opaque !== undefined) continue;
    const path = resolve(directory, tree.module.directory);
    const folder = folders.get(path) ?? { path, trees: [] };
    folder.trees.push(tree);
    folders.set(path, folder);
  }
  return [...folders.values()];
}

export function wholeOf({ trees }: Folder): Target[] {
  return trees.map(({ path }) => addressTarget(path));
}

export function describe({ trees: [first] }: Folder): string {
  return first === undefined || first.path === "" ? "the root module" : first.path;
}
