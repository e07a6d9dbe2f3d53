import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { confinedFiles } from "@tfwalk/core/files/confined";
import { diskFiles } from "@tfwalk/core/files/disk";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { testContext } from "../sandbox/test-support/providers";
import { NotFetched } from "./library-file";
import { readLibrary } from "./read-library";

const root = mkdtempSync(join(tmpdir(), "tfwalk-fetch-"));
const sha256 = (text) => createHash("sha256").update(text).digest("hex");
let directory;

beforeEach(() => {
  directory = mkdtempSync(join(root, "project-"));
});
afterAll(() => rmSync(root, { recursive: true }));

async function read(source, { allowFetch = true, cachePath, timeout, env, ...options } = {}) {
  const environment = { PATH: process.env.PATH, HOME: directory, ...env };
  const context = testContext({ directory, files: diskFiles, env: environment, ...options });
  const files = await readLibrary(source, context, { allowFetch, cachePath, timeout });
  return files.map(({ bytes }) => Buffer.from(bytes).toString()).join(" ");
}

describe("over HTTP", () => {
  let requests, onStall, host, otherHost;
  function answer({ url, headers }, response) {
    requests.push(url);
    const redirects = { "/moved": "/whoami", "/away": `http://${otherHost}/whoami`, "/loop": "/loop" };
    if (url in redirects) response.writeHead(302, { location: redirects[url] }).end();
    else if (url === "/whoami") response.end(atob(headers.authorization?.slice(6) ?? btoa("nobody")));
    else if (url === "/lib.js") response.end("code");
    else if (url === "/stall") response.write("co");
    else if (url.startsWith("/stall.git")) onStall(response);
    else response.writeHead(404).end();
  }
  const servers = [createServer(answer), createServer(answer)];
  const listen = (server) =>
    new Promise((done) => server.listen(0, "127.0.0.1", () => done(`127.0.0.1:${server.address().port}`)));

  beforeAll(async () => {
    [host, otherHost] = await Promise.all(servers.map(listen));
  });
  beforeEach(() => {
    requests = [];
  });
  afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

  test("nothing is asked for without leave, and the cache serves without it afterwards", async () => {
    const source = `http://${host}/lib.js?checksum=sha256:${sha256("code")}`;
    await expect(read(source, { allowFetch: false })).rejects.toThrow("Allow fetching");
    expect(requests).toEqual([]);
    for (const allowFetch of [true, false, true]) expect(await read(source, { allowFetch })).toBe("code");
    expect(requests).toEqual(["/lib.js"]);
  });

  test.each([
    [{ cachePath: "a", env: { FUNC_CACHE_PATH: "b" } }, "a"],
    [{ env: { FUNC_CACHE_PATH: "b", XDG_CACHE_HOME: "c" } }, "b"],
    [{ env: { XDG_CACHE_HOME: "c" } }, "c/tfwalk/libraries"],
  ])("with %j the cache is %s", async (options, folder) => {
    await Promise.all([1, 2, 3].map(() => read(`http://${host}/lib.js`, options)));
    expect(readdirSync(join(directory, folder, "v1"))).toEqual([expect.stringMatching(/^\w{64}\.json$/)]);
  });

  test.each(["{", "null", `{"lib.js":"${btoa("other")}"}`])("the damaged entry %s is fetched again", async (text) => {
    const source = `http://${host}/lib.js?checksum=${sha256("code")}`;
    await read(source, { cachePath: "." });
    writeFileSync(join(directory, "v1", readdirSync(join(directory, "v1"))[0]), text);
    expect(await read(source, { cachePath: "." })).toBe("code");
  });

  test("a cache that cannot be written is a warning", async () => {
    const warn = jest.fn();
    writeFileSync(join(directory, "file"), "");
    expect(await read(`http://${host}/lib.js`, { cachePath: "file", warn })).toBe("code");
    expect(warn.mock.calls).toMatchObject([[{ summary: "Function library not cached" }]]);
  });

  test("a confined run reads only a cache inside its folder", async () => {
    const confined = { allowFetch: false, files: confinedFiles(directory) };
    for (const cachePath of ["in", "../out"]) await read(`http://${host}/lib.js`, { cachePath });
    expect(await read(`http://${host}/lib.js`, { ...confined, cachePath: "in" })).toBe("code");
    await expect(read(`http://${host}/lib.js`, { ...confined, cachePath: "../out" })).rejects.toThrow(Refusal);
  });

  test.each([
    ["/moved", "me:p@ss"],
    ["/away", "nobody"],
  ])("after the redirect %s the server sees %s", async (path, seen) => {
    expect(await read(`http://me:p%40ss@${host}${path}`)).toBe(seen);
  });

  test.each([
    ["/gone?token=hunter2", {}, NotFetched, "answered 404"],
    ["/loop", {}, NotFetched, "redirected more than"],
    ["/stall", { timeout: 50 }, NotFetched, "took more than"],
    ["/lib.js", { limits: { fileSize: 3 } }, Refusal, "file-size"],
    [`/lib.js?checksum=${sha256("other")}`, {}, Refusal, sha256("code")],
  ])("%s fails, caches nothing and shows no credentials", async (path, options, kind, reason) => {
    const error = await read(`http://robot:hunter2@${host}${path}`, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(kind);
    expect(error.message).toContain(reason);
    expect(error.message).not.toMatch(/robot|hunter2/);
    expect(readdirSync(directory)).toEqual([]);
  });

  test("cancelling ends git's helpers too", async () => {
    const cancel = new AbortController();
    const hungUp = new Promise((done) => {
      onStall = (response) => {
        response.on("close", done);
        cancel.abort();
      };
    });
    await expect(read(`git::http://${host}/stall.git//lib.js`, { signal: cancel.signal })).rejects.toThrow(NotFetched);
    await hungUp;
  });

  test("git's failure shows no credentials either", async () => {
    const error = await read(`git::http://robot:hunter2@${host}/r.git//lib.js`).catch((thrown) => thrown);
    expect(error.message).toContain("git says");
    expect(error.message).not.toMatch(/robot|hunter2/);
  });
});

describe("from git", () => {
  const repository = join(root, "repository");
  const source = (rest) => `git::file://${repository}${rest}`;
  const env = { PATH: process.env.PATH, HOME: root };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], {
      cwd: repository,
      env,
      encoding: "utf8",
    }).trim();
  function commit(files) {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(repository, name), text);
    git("add", ".");
    git("commit", "--quiet", "--message=Change");
    return git("rev-parse", "HEAD");
  }
  let first;

  beforeAll(() => {
    mkdirSync(join(repository, "src"), { recursive: true });
    git("init", "--quiet", "--initial-branch=main");
    symlinkSync("top.js", join(repository, "link.js"));
    first = commit({ "top.js": "top", "src/a.js": "old", "src/b.ts": "typed", "src/notes.md": "notes" });
    git("tag", "--annotate", "--message=First", "v1");
    commit({ "src/a.js": "new" });
  });

  test.each([
    ["//src/a.js", "new"],
    ["//src/a.js?ref=v1", "old"],
    [`//src/a.js?ref=main&checksum=${sha256("new")}`, "new"],
    ["//src", "new typed"],
    ["", "top"],
  ])("%j gives %s, and again from the cache", async (rest, text) => {
    expect(await read(source(rest))).toBe(text);
    expect(await read(source(rest), { allowFetch: false })).toBe(text);
  });

  test.each([40, 8])("a commit may be named by %i digits", async (length) => {
    expect(await read(`git::../repository//src/a.js?ref=${first.slice(0, length)}`)).toBe("old");
  });

  test("the variables of a git hook do not lead it to another repository", async () => {
    const hook = { GIT_DIR: join(directory, "a"), GIT_OBJECT_DIRECTORY: join(directory, "b") };
    expect(await read(source("//top.js"), { env: hook, cachePath: "cache" })).toBe("top");
    expect(readdirSync(directory)).toEqual(["cache"]);
  });

  test.each([
    ["//gone.js", {}, "no such file"],
    ["//link.js", {}, "no such file"],
    ["//top.js?ref=gone", {}, "git says"],
    [`//src?checksum=${sha256("new")}`, {}, "is for one file"],
    ["//top.js", { limits: { fileSize: 10 } }, "The repository of"],
    ["//top.js", { env: { PATH: root } }, "git is not installed"],
  ])("%s with %j fails", async (rest, options, reason) => {
    await expect(read(source(rest), options)).rejects.toThrow(reason);
  });
});
