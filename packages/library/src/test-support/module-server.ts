import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { folderOf } from "./folders";

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/** A server on loopback. A route is a body, or a function that answers by itself. */
export async function serve(routes = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const [path] = request.url.split("?");
    requests.push({ path, authorization: request.headers.authorization });
    const route = routes[path];
    if (route === undefined) response.writeHead(404).end();
    else if (typeof route === "function") route(response, request);
    else response.end(typeof route === "string" || ArrayBuffer.isView(route) ? route : JSON.stringify(route));
  });
  servers.push(server);
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, routes, requests };
}

/** A registry with the one module acme/net/aws. `source` is its address. */
export async function serveRegistry(versions = {}) {
  const server = await serve({ "/.well-known/terraform.json": { "modules.v1": "/v1" } });
  const listed = [];
  server.routes["/v1/acme/net/aws/versions"] = { modules: [{ versions: listed }] };
  const publish = (version, files) => {
    listed.push({ version });
    server.routes[`/v1/acme/net/aws/${version}/download`] = (response) =>
      response.writeHead(204, { "x-terraform-get": `/${version}.tgz` }).end();
    server.routes[`/${version}.tgz`] = tgzOf(files);
  };
  for (const [version, files] of Object.entries(versions)) publish(version, files);
  return { ...server, publish, source: `${server.host}/acme/net/aws` };
}

/** `{ link }` in place of a file's content makes a symbolic link, and `{ same }` a hard one. */
export function tarOf(files) {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const body = Buffer.from(typeof content === "string" ? content : "");
    const type = typeof content === "string" ? "File" : "same" in content ? "Link" : "SymbolicLink";
    const linkpath = typeof content === "string" ? undefined : (content.link ?? content.same);
    const header = new Header({ path, type, size: body.length, linkpath, mode: 0o644 });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export const tgzOf = (files) => gzipSync(tarOf(files));

export function gitRepository(files) {
  const folder = folderOf({});
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], {
      cwd: folder,
      env: { PATH: process.env.PATH, HOME: folder },
      encoding: "utf8",
    }).trim();
  const commit = (changed) => {
    for (const [name, text] of Object.entries(changed)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    git("add", "--", ...Object.keys(changed));
    git("commit", "--quiet", "--message=Change");
    return git("rev-parse", "HEAD");
  };
  git("init", "--quiet", "--initial-branch=main");
  return { folder, git, commit, first: commit(files) };
}
