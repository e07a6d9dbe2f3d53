import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { folderOf } from "../test-support/folders";
import { gitRepository, serve, serveRegistry, tarOf, tgzOf } from "../test-support/module-server";
import { load } from "./load";
import { plan } from "./plan";

const giving = (expression) => `output "v" {\n  value = ${expression}\n}\n`;
const saying = (text) => ({ "main.tf": giving(JSON.stringify(text)) });
const calling = (source, version) =>
  `module "m" {\n  source = "${source}"\n${version ? `  version = "${version}"\n` : ""}}\n${giving("module.m.v")}`;

let home;
beforeEach(() => {
  home = folderOf({});
});

const loadOf = (text, { env, files, ...options } = {}) =>
  load(folderOf({ "main.tf": text, ...files }), {
    fetchModules: true,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    ...options,
  });

/** The output, or else the first diagnostic. */
async function answerOf(config) {
  const { outputs, diagnostics } = await plan(config, { plugins: false });
  return diagnostics.length > 0 ? `${diagnostics[0].code}: ${diagnostics[0].detail}` : outputs.v.value;
}
const answer = async (text, options) => answerOf(await loadOf(text, options));

describe("from a registry", () => {
  const VERSIONS = ["1.2.0", "1.10.0", "1.9.0", "2.0.0", "3.0.0-rc1"];
  const registryOf = () => serveRegistry(Object.fromEntries(VERSIONS.map((version) => [version, saying(version)])));

  test.each([
    [undefined, "2.0.0"],
    ["~> 1.2", "1.10.0"],
    ["~> 1.2.0", "1.2.0"],
    ["< 2, != 1.10.0", "1.9.0"],
    ["1.9", "1.9.0"],
    ["3.0.0-rc1", "3.0.0-rc1"],
    ["> 4", expect.stringMatching(/^module-not-fetched: .*no version of acme\/net\/aws matches > 4.0.0/)],
  ])("version = %j gives %s", async (constraint, expected) => {
    expect(await answer(calling((await registryOf()).source, constraint))).toEqual(expected);
  });

  test("nothing is asked, and the cache is not used, unless fetching is on", async () => {
    const { source, requests } = await registryOf();
    await answer(calling(source, "2.0.0"));
    requests.length = 0;
    expect(await answer(calling(source, "2.0.0"), { fetchModules: false })).toMatch(/^module-not-installed/);
    expect(await answer(calling(source), { confine: "/" })).toMatch(/^modules-are-not-fetched-when-confined/);
    expect(requests).toEqual([]);
  });

  test("a cached exact version needs no server, and a range is always resolved anew", async () => {
    const { source, requests, publish } = await registryOf();
    expect(await answer(calling(source, "~> 2.0"))).toBe("2.0.0");
    requests.length = 0;
    expect(await answer(calling(source, "2.0.0"))).toBe("2.0.0");
    expect(requests).toEqual([]);
    publish("2.1.0", saying("new"));
    expect(await answer(calling(source, "~> 2.0"))).toBe("new");
  });

  test.each([
    ["cut short", (bytes) => bytes.subarray(0, -3)],
    ["altered", (bytes) => bytes.toString().replace('"2.0.0"', '"6.6.6"')],
    ["empty", () => ""],
  ])("runs may fill the cache at once, and an entry that is %s is replaced", async (_, damage) => {
    const text = calling((await registryOf()).source, "2.0.0");
    expect(await Promise.all([answer(text), answer(text), answer(text)])).toEqual(["2.0.0", "2.0.0", "2.0.0"]);
    const folder = join(home, ".cache/tfwalk/modules/v1");
    const [entry, ...others] = readdirSync(folder).map((name) => join(folder, name));
    expect(others).toEqual([]);
    const whole = readFileSync(entry);
    writeFileSync(entry, damage(whole));
    expect(await answer(text)).toBe("2.0.0");
    expect(readFileSync(entry)).toEqual(whole);
  });

  test("a cache that cannot be written changes no answer", async () => {
    const env = { XDG_CACHE_HOME: join(folderOf({ file: "" }), "file") };
    expect(await answer(calling((await registryOf()).source), { env })).toBe("2.0.0");
  });

  test("modules call others and read their files where init would put them, and nothing is written there", async () => {
    const { source, publish } = await serveRegistry({
      "1.0.0": {
        "sub/main.tf": giving(
          '"${path.module} ${file("${path.module}/../é.txt")} ${join(",", fileset(path.module, "*"))}"',
        ),
        "é.txt": "text",
      },
    });
    publish("2.0.0", { "main.tf": calling("./inner"), "inner/main.tf": calling(`${source}//sub`, "1.0.0") });
    const config = await loadOf(calling(source));
    expect(await answerOf(config)).toBe(".terraform/modules/m.m.m/sub text main.tf");
    expect(readdirSync(config.directory)).toEqual(["main.tf"]);
  });

  test("an installed module wins unless it is stale, and an edit fetches what it needs", async () => {
    const { source } = await registryOf();
    const record = { Key: "m", Source: source, Version: "1.2.0", Dir: ".terraform/modules/m" };
    const files = {
      ".terraform/modules/modules.json": JSON.stringify({ Modules: [record] }),
      ".terraform/modules/m/main.tf": giving('"installed"'),
    };
    const config = await loadOf(calling(source, "~> 1.0"), { files });
    expect(await answerOf(await config.withFiles({ "main.tf": calling(source, "2.0.0") }))).toBe("2.0.0");
    expect(await answerOf(config)).toBe("installed");
  });

  test("a module that calls itself ends at the limit on depth", async () => {
    const { source, publish } = await serveRegistry();
    publish("1.0.0", { "main.tf": calling(source) });
    expect(await answer(calling(source), { limits: { moduleDepth: 5 } })).toMatch(/^limit-exceeded: .*module-depth/);
  });

  test.each([
    ["a variable", (host) => ({ env: { [`TF_TOKEN_${host.replaceAll(".", "_")}`]: "s3cret\n" } })],
    ["tofurc", (host) => ({ files: { ".tofurc": `\ufeffcredentials "${host}" {\r\n  token = "s3cret"\r\n}` } })],
    [
      "the file that login writes",
      (host) => ({
        files: {
          ".terraform.d/credentials.tfrc.json": JSON.stringify({ credentials: { [host]: { token: "s3cret" } } }),
        },
      }),
    ],
  ])("a token from %s goes to its own host alone", async (_, settingsFor) => {
    const [registry, other] = [await registryOf(), await serve({ "/m.tgz": tgzOf(saying("private")) })];
    other.routes["/where"] = { location: "/m.tgz" };
    registry.routes["/v1/acme/net/aws/2.0.0/download"] = (response) =>
      response.writeHead(302, { location: `${other.url}/where` }).end();
    const { env, files = {} } = settingsFor(registry.host);
    home = folderOf(files);
    expect(await answer(calling(registry.source), { env })).toBe("private");
    expect(registry.requests.map(({ authorization }) => authorization)).toEqual(Array(3).fill("Bearer s3cret"));
    expect(other.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
  });

  test.each([
    [undefined, "wants a token"],
    ["s3cret", "refused its token"],
    ["s3cret\nmore", "a character that none can have"],
  ])("the token %j is not printed when it fails", async (token, reason) => {
    const { host, source, routes } = await registryOf();
    routes["/v1/acme/net/aws/versions"] = (response) => response.writeHead(401).end(token);
    const message = await answer(calling(source), { env: { [`TF_TOKEN_${host.replaceAll(".", "_")}`]: token } });
    expect(message).toContain(reason);
    expect(message).not.toContain("s3cret");
  });

  test("a host block stands in for discovery", async () => {
    const [registry, named] = [await registryOf(), await serve()];
    home = folderOf({
      ".tofurc": `host "${named.host}" {\n  services = { "modules.v1" = "${registry.url}/v1/" }\n}\n`,
    });
    expect(await answer(calling(`${named.host}/acme/net/aws`))).toBe("2.0.0");
    expect(named.requests).toEqual([]);
  });

  test.each([
    ["/.well-known/terraform.json", "<html>", "has no module registry"],
    ["/v1/acme/net/aws/versions", undefined, "has no module acme/net/aws"],
    ["/v1/acme/net/aws/versions", { modules: 1 }, "no list of versions"],
    ["/v1/acme/net/aws/2.0.0/download", {}, "does not say where"],
    ["/2.0.0.tgz", "<html>", "module-not-fetched"],
  ])("where %s answers %j, the module is opaque", async (path, body, reason) => {
    const { source, routes } = await registryOf();
    routes[path] = body;
    const config = await loadOf(calling(source));
    expect(await answerOf(config)).toContain(reason);
    expect(config.gaps).toMatchObject([{ kind: "opaque-module" }]);
  });

  test("a server that stalls is given up", async () => {
    const { source, routes } = await registryOf();
    routes["/2.0.0.tgz"] = (response) => response.write("x");
    expect(await answer(calling(source), { limits: { fetchTime: 300 } })).toMatch(/^limit-exceeded: .*fetch-time/);
  });
});

describe("from an archive", () => {
  const zipOf = (files) =>
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
  const from = async (rest, body, options) => {
    const { url } = await serve({ [rest.split(/\/\/|\?/)[0]]: body });
    return answer(calling(url + rest), options);
  };
  const nested = { "top-1.0/a/main.tf": giving("path.module") };

  test.each([
    ["/m.zip", zipOf(saying("here")), "here"],
    ["/m.tar", tarOf({ "./main.tf": giving('"here"') }), "here"],
    ["/m?archive=tar.gz&sig=1", tgzOf(saying("here")), "here"],
    ["/m.tar.gz//*/a", tgzOf(nested), ".terraform/modules/m/top-1.0/a"],
    ["/m.zip//top-1.0/a/", zipOf(nested), ".terraform/modules/m/top-1.0/a"],
    [
      "/m.tgz//a",
      tgzOf({ "shared/x": giving('"here"'), b: { link: "shared" }, "a/main.tf": { link: "../b/x" } }),
      "here",
    ],
    ["/m.tgz", tgzOf({ x: giving('"here"'), "main.tf": { same: "x" } }), "here"],
  ])("%s is read", async (rest, body, expected) => {
    expect(await from(rest, body)).toBe(expected);
  });

  test.each([
    ["/m.tgz", tgzOf({ "../main.tf": "" }), "unsafe-module-archive"],
    ["/m.tgz", tgzOf({ "/main.tf": "" }), "unsafe-module-archive"],
    ["/m.tgz", tgzOf({ "main.tf": { same: "../main.tf" } }), "unsafe-module-archive"],
    ["/m.zip", zipOf({ "a\\..\\..\\main.tf": "" }), "unsafe-module-archive"],
    ["/m.tgz", tgzOf({ "main.tf": { link: "../../../main.tf" } }), "leads out of its module's package"],
    ["/m.tgz", tgzOf({ "main.tf": { link: "/main.tf" } }), "leads out of its module's package"],
    ["/m.tgz", tgzOf({ "main.tf": { link: "main.tf" } }), "failed-to-read-file"],
    ["/m.tgz", tgzOf({ big: "0".repeat(30_000) }), "module-size"],
    ["/m.tar", tarOf({ big: "0".repeat(30_000) }), "module-size"],
    ["/m.zip", zipOf({ big: "0".repeat(30_000) }), "module-size"],
    ["/m.tar", tgzOf(saying("")), "not a tar archive"],
    ["/m.tar", tarOf({ "main.tf": "#".repeat(2000) }).subarray(0, 1024), "module-not-fetched"],
    ["/m.zip", "<html>", "module-not-fetched"],
    ["/m.zip//b", zipOf(nested), "unreadable-module-directory"],
    ["/m.tar.xz", "", "only zip, tar and tar.gz"],
    [`/m.zip?checksum=sha256:${"0".repeat(64)}`, zipOf(nested), "module-fails-its-checksum"],
  ])("case %#, %s, is rejected", async (rest, body, reason) => {
    expect(await from(rest, body, { limits: { moduleSize: 20_000 } })).toContain(reason);
  });

  test.each([
    ["/m.zip", zipOf, (bytes) => bytes],
    ["/m.tar", tarOf, (bytes) => bytes],
    ["/m.tgz", tgzOf, (bytes) => bytes],
    ["/inside.tgz", tarOf, gzipSync],
  ])("a damaged %s gives diagnostics, or files inside its folder", async (path, pack, wrap) => {
    const whole = Buffer.from(pack({ "main.tf": calling("./a"), "a/main.tf": giving("1") }));
    const { url, routes } = await serve();
    const edits = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(edits, fc.option(fc.nat(whole.length)), async (changes, end) => {
      const bytes = Buffer.from(whole);
      for (const [at, byte] of changes) bytes[at] = byte;
      routes[path] = wrap(bytes.subarray(0, end ?? undefined));
      const { filenames, diagnostics } = await loadOf(calling(url + path), { limits: { moduleSize: 2 ** 20 } });
      expect(filenames.filter((name) => !name.startsWith(".terraform/modules/m/"))).toEqual(["main.tf"]);
      expect(diagnostics.filter(({ range }) => range === undefined)).toEqual([]);
    });
    await fc.assert(property, { seed: 14, numRuns: 60 });
  });

  test("only one with a checksum is cached", async () => {
    const body = tgzOf(saying("old"));
    const { url, routes } = await serve({ "/m.tgz": body });
    const sources = [`${url}/m.tgz`, `${url}/m.tgz?checksum=sha256:${createHash("sha256").update(body).digest("hex")}`];
    const both = () => Promise.all(sources.map((source) => answer(calling(source))));
    expect(await both()).toEqual(["old", "old"]);
    routes["/m.tgz"] = tgzOf(saying("new"));
    expect(await both()).toEqual(["new", "old"]);
  });

  test("a page may say where the module is, but not for ever", async () => {
    const page = (target) => `<html><meta name="terraform-get" content="${target}"></html>`;
    const { url } = await serve({ "/m": page("/m.tgz//*"), "/m.tgz": tgzOf(nested), "/loop": page("/loop") });
    expect(await answer(calling(`${url}/m//a`))).toBe(".terraform/modules/m/top-1.0/a");
    expect(await answer(calling(`${url}/loop`))).toContain("more than 5 times");
  });

  test("a password in the address is not printed", async () => {
    const { host } = await serve();
    const config = await loadOf(calling(`http://me:s3cret@${host}/m.zip?sig=s3cret`));
    expect(config.gaps[0].detail).toContain("the server answered 404");
    expect(config.gaps[0].detail).not.toContain("s3cret");
  });
});

describe("from git", () => {
  test("a tag, a commit and a branch give their own files, and a branch is never stale", async () => {
    const { folder, git, commit, first } = gitRepository({
      "a/main.tf": giving('"old"'),
      ".gitattributes": "a export-ignore",
    });
    git("tag", "v1.0.0");
    const at = (query) => answer(calling(`git::file://${folder}//a${query}`));
    expect(await at("?ref=main")).toBe("old");
    commit({ "a/main.tf": giving('"new"') });
    const queries = ["?ref=main", "", "?ref=v1.0.0&depth=1", `?ref=${first}`, `?ref=${first.slice(0, 8)}`];
    expect(await Promise.all(queries.map(at))).toEqual(["new", "new", "old", "old", "old"]);
    expect(await at("?ref=gone")).toMatch(/^module-not-fetched: .*git says/);
  });

  test("submodules are fetched at their recorded commits", async () => {
    const inner = gitRepository(saying("recorded"));
    inner.commit(saying("later"));
    const { folder, git, commit } = gitRepository({ "main.tf": calling("./vendor/x") });
    git("update-index", "--add", "--cacheinfo", `160000,${inner.first},vendor/x`);
    commit({ ".gitmodules": `[submodule "x"]\npath = vendor/x\nurl = ../${inner.folder.split("/").at(-1)}\n` });
    expect(await answer(calling(`git::file://${folder}`))).toBe("recorded");
  });
});
