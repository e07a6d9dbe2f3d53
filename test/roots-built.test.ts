import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { repository } from "./support/git";
import { backend, block, output, remoteState, thing } from "./support/repository";

test("worker threads give the same bytes as one thread", () => {
  const resources = Array.from({ length: 60 }, (_, index) =>
    thing(`r${index}`, 'input = file("${path.module}/a.txt")'),
  ).join("");
  const root = (index: number) =>
    backend("s3", 'bucket = "b"', `key = "${index}"`) +
    block('module "m"', 'source = "../m"') +
    output("id", "1") +
    (index === 0 ? resources : remoteState("up", "s3", `{ bucket = "b", key = "${index >> 1}" }`) + resources);
  const { folder, edit } = repository({
    "m/main.tf": thing("a"),
    ...Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`r${index}/main.tf`, root(index)])),
  });
  edit({ "m/main.tf": thing("a", "input = 1"), "m/data.txt": "" });
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [join(__dirname, "../dist/cli.js"), ...args, "--json"], {
      cwd: folder,
      encoding: "utf8",
    }).stdout;
  for (const args of [["affected", "--since", "main", "--recursive"], ["roots"]]) {
    const alone = run(...args, "--threads", "1");
    expect(JSON.parse(alone).deployments).toHaveLength(200);
    expect(run(...args, "--threads", "3")).toBe(alone);
  }
});

test("the built command draws the roots as a page, in which a name stays text", () => {
  const { folder } = repository({ "<b>/main.tf": thing("a") });
  const { stdout } = spawnSync(process.execPath, [join(__dirname, "../dist/cli.js"), "roots", folder, "--format=html"]);
  expect(String(stdout)).toContain('"texts":["\\u003cb>"]');
});
