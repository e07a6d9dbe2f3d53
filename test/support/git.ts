import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./cli";

/** Text writes a file, null deletes it, and `{ link }` makes it a symbolic link. */
export type Edits = Record<string, string | null | { link: string }>;

const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"))),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
};
const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];

/** A temporary repository whose branch `main` holds `files` in one commit. */
export function repository(files: Edits) {
  const folder = temporaryFolder();
  const git = (...args: string[]) => execFileSync("git", [...identity, ...args], { cwd: folder, env, stdio: "pipe" });
  const edit = (edits: Edits) => {
    for (const [name, content] of Object.entries(edits)) {
      const path = join(folder, name);
      rmSync(path, { recursive: true, force: true });
      if (content === null) continue;
      mkdirSync(dirname(path), { recursive: true });
      if (typeof content === "string") writeFileSync(path, content);
      else symlinkSync(content.link, path);
    }
  };
  const commit = (edits: Edits) => {
    edit(edits);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message=change");
  };
  git("init", "--quiet", "--initial-branch=main");
  commit(files);
  return { folder, git, edit, commit };
}
