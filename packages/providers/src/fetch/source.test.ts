import { parseSource } from "./source";

const SHA256 = "ab".repeat(32);

test.each([
  ["file://./100%/lib.js", { kind: "local", path: "./100%/lib.js" }],
  ["file://localhost/srv/caf%C3%A9.js", { kind: "local", path: "/srv/café.js" }],
  [
    `https://me:pw@example.invalid/lib.js?sig=a%20b&checksum=${SHA256}`,
    {
      url: "https://me:pw@example.invalid/lib.js?sig=a%20b",
      label: "https://example.invalid/lib.js",
      checksum: { algorithm: "sha256", digest: SHA256 },
    },
  ],
  [`http://example.invalid/lib.js?checksum=sha256:${SHA256}`, { kind: "http" }],
  [
    "git::https://example.invalid/r.git//src/lib.js?ref=v1.0+a",
    { kind: "git", url: "https://example.invalid/r.git", path: "src/lib.js", ref: "v1.0+a" },
  ],
  ["git@example.invalid:team/r.git//lib.js", { url: "git@example.invalid:team/r.git", path: "lib.js", ref: "HEAD" }],
  ["github.com/team/r/src/lib.js?ref=main", { url: "https://github.com/team/r", path: "src/lib.js", ref: "main" }],
  ["git::file:///srv/r//lib.js", { url: "file:///srv/r", path: "lib.js" }],
])("%s is understood", (text, expected) => {
  expect(parseSource(text)).toMatchObject(expected);
});

test.each([
  ["", "empty"],
  ["lib.js\n", "control character"],
  ["s3::https://example.invalid/lib.js", "kind that tfwalk lacks"],
  ["http://example.invalid/lib.js", "not an HTTPS address"],
  ["git::http://example.invalid/r//lib.js", "not an HTTPS address"],
  ["https://example.invalid/lib.js?checksum=sha256:abc", "?checksum="],
  ["https://[/lib.js", "not a valid address"],
  ["git::--version", "repository must be"],
  ["git::helper::address", "repository must be"],
  ["git::ssh://-v/r", "repository must be"],
  ["git::ssh://me@-v/r", "no valid host"],
  ["git::./r?ref=--all", "?ref= must name"],
  ["git::./r?ref=a:b", "?ref= must name"],
  ["git::./r?sshkey=x", "takes only"],
  ["git::./r//../lib.js", "stay inside"],
])("%j is rejected", (text, reason) => {
  expect(() => parseSource(text)).toThrow(reason);
});
