import { mkdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import type { ModulePackage } from "@tfwalk/core/config/modules/supply";
import { withCommit } from "../git";
import type { Git } from "../git-process";
import type { GitSource } from "../source";
import { PackageBuilder } from "./archive";
import { packageLimit, type FetchContext } from "./context";
import { isOnDisk, parsePackageSource } from "./source";

/** These make an archive hold what a checkout would, and keep the repository from choosing a filter program. */
const ATTRIBUTES = "* -export-ignore -export-subst -filter\n";
const SUBMODULE_ENTRY = /^160000 commit (\w+)\t(.+)$/s;
const DEEPEST_SUBMODULE = 5;

/** One commit's files, with those of its submodules. Nothing is checked out. */
export async function fetchGitPackage(
  top: GitSource,
  context: FetchContext,
  signal: AbortSignal,
): Promise<ModulePackage> {
  const gitContext = { env: context.env, directory: tmpdir(), limit: packageLimit(context) };
  const builder = new PackageBuilder(gitContext.limit);
  const pending = [{ source: top, folder: "", depth: 0 }];
  for (const { source, folder, depth } of pending) {
    if (depth > DEEPEST_SUBMODULE) throw new Error(`its submodules nest more than ${DEEPEST_SUBMODULE} deep`);
    await withCommit(source, gitContext, signal, async (git, commit, repository) => {
      await mkdir(join(repository, "info"), { recursive: true });
      await writeFile(join(repository, "info", "attributes"), ATTRIBUTES);
      await builder.unpack(await git("archive", "--format=tar", commit), "tar", folder);
      if (!builder.files.has(posix.join(folder, ".gitmodules"))) return;
      for (const [path, submodule] of await submodulesOf(git, commit, source))
        pending.push({ source: submodule, folder: posix.join(folder, path), depth: depth + 1 });
    });
  }
  return builder;
}

async function submodulesOf(git: Git, commit: string, parent: GitSource): Promise<Map<string, GitSource>> {
  const entries = async (...args: string[]): Promise<string[]> => (await git(...args)).toString().split("\0");
  const pairs = await entries("config", "-z", "--no-includes", "--blob", `${commit}:.gitmodules`, "--list");
  const settings = new Map(pairs.map((pair) => pair.split("\n", 2) as [string, string]));
  const urls = new Map(
    [...settings].flatMap(([key, path]) =>
      key.endsWith(".path") ? [[path, settings.get(key.replace(/path$/, "url"))]] : [],
    ),
  );
  const submodules = new Map<string, GitSource>();
  for (const line of await entries("ls-tree", "-r", "-z", "--full-tree", commit)) {
    const [, ref, path = ""] = SUBMODULE_ENTRY.exec(line) ?? [];
    const url = urls.get(path);
    if (ref === undefined || url === undefined) continue;
    const source = parsePackageSource(`git::${submoduleUrl(url, parent.url)}?ref=${ref}`);
    if (source.kind !== "git" || (isOnDisk(source) && !isOnDisk(parent)))
      throw new Error("one of its submodules points to a repository on this machine");
    submodules.set(path, source);
  }
  return submodules;
}

/** A relative address starts from that of the repository itself. */
function submoduleUrl(url: string, parent: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, server = "", path = ""] = /^([a-z]+:\/\/[^/]*|[^/]*:)?(.*)$/i.exec(parent) ?? [];
  return server + posix.join(path, url);
}
