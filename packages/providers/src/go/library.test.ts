import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatType } from "@tfwalk/hcl/values/type-text";
import { numberValue } from "@tfwalk/hcl/values/value";
import { formatNumber, parseNumber } from "@tfwalk/hcl/values/number";
import { funcSupplier } from "../javascript/supplier";
import { openProvider, testContext, valueOf } from "../sandbox/test-support/providers";
import { buildGo } from "./build";
import { goSupplier } from "./supplier";

const LIBRARY = `package lib

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"time"
)

type Server struct {
	Name    string
	Port    *int \`tf:"tcp_port"\`
	Tags    map[string]string
	private int
}

type Tree struct{ Children []Tree }

var calls int

// Same gives its argument back.
func Same(server Server) Server { return server }
func Any(value any) any         { return value }
func Next(n int64) int64        { return n + 1 }
func Small(a int, b uint8) int  { return a + int(b) }
func Count() int                { calls++; return calls }
func Fail() (string, error)     { return "", errors.New("no such region") }
func Index(i int) int           { return []int{1}[i] }
func Sum(first float64, rest ...float64) float64 {
	for _, n := range rest {
		first += n
	}
	return first
}
func Read(path string) (string, error) { b, err := os.ReadFile(path); return string(b), err }
func Env() int                         { return len(os.Environ()) + len(os.Args) }
func Now() int64                       { time.Sleep(time.Hour); return time.Now().Unix() }
func Random() string                   { return rand.Text() }
func Print(text string) bool           { fmt.Println(text); return true }
func Exit() int                        { os.Exit(3); return 0 }
func Bytes() string                    { return "\\xff" }
func Allocate(mib int) int             { return len(make([]byte, mib<<20)) >> 20 }
func Deep(n int) int {
	if n == 0 {
		return 0
	}
	return 1 + Deep(n-1)
}
func Loop() int {
	for {
	}
}
func Walk(tree Tree) int      { return 0 }
func Nothing()                {}
func First[T any](a []T) T    { return a[0] }
func When() time.Time         { return time.Time{} }
`;

const hasGo = spawnSync("go", ["version"]).status === 0;
const cache = mkdtempSync(join(tmpdir(), "tfwalk-go-test-"));
const GOCACHE = hasGo ? spawnSync("go", ["env", "GOCACHE"], { encoding: "utf8" }).stdout.trim() : undefined;
const env = { XDG_CACHE_HOME: cache, GOCACHE, PATH: process.env.PATH };
const limits = { pluginTime: 300_000, scriptTime: 60_000 };
const open = (texts, options = {}, allowBuild = true) =>
  openProvider(
    funcSupplier({ allowFetch: false, allowBuild }),
    { cache_path: null, library: Object.keys(texts).map((source) => ({ source })) },
    { texts, env, limits, ...options },
  );

afterAll(() => rmSync(cache, { recursive: true }));
afterEach(() => jest.restoreAllMocks());

test("with no Go, the error says what to do", async () => {
  const { problems } = await open({ "other.go": "package lib" }, { env: { ...env, PATH: cache } });
  expect(problems).toMatchObject([
    { summary: "Go is not installed", detail: expect.stringContaining("provider build") },
  ]);
});

test("a confined run builds nothing", async () => {
  const { problems } = await open({ "lib.go": LIBRARY }, {}, false);
  expect(problems).toMatchObject([{ summary: "Go library not built", uncatchable: true }]);
});

test.each([
  ["text", "hello", "is not WebAssembly"],
  ["another module", "\0asm\x01\0\0\0", "was not made by"],
])("%s in a .wasm file is reported", async (_, bytes, detail) => {
  expect((await open({ "lib.wasm": bytes })).problems).toMatchObject([{ detail: expect.stringContaining(detail) }]);
});

(hasGo ? describe : describe.skip)("with Go", () => {
  let library;
  beforeAll(async () => {
    library = await open({ "src/lib.go": LIBRARY });
  }, 300_000);

  test("a signature and a comment describe a function", () => {
    const { description, parameters, returns } = library.provider.functions().get("same");
    expect([description, parameters[0].name, formatType(returns).replace(/\s/g, "")]).toEqual([
      "Same gives its argument back.",
      "server",
      "object({name=string,tags=map(string),tcp_port=number})",
    ]);
  });

  test("each function that cannot be offered is a warning with its reason", () => {
    expect(library.problems.map(({ detail }) => detail)).toEqual([
      expect.stringContaining("uses time.Now"),
      expect.stringMatching(/Walk: .* contains itself/),
      expect.stringMatching(/Nothing: it must return one value/),
      expect.stringMatching(/First: it has type parameters/),
      expect.stringMatching(/When: OpenTofu has no type for time.Time/),
    ]);
  });

  test.each([
    ["same", [{ name: "é", tcp_port: null, tags: { a: "b" } }], { name: "é", tcp_port: null, tags: { a: "b" } }],
    ["any", [[1.5, { a: [true, null, "x"] }]], [1.5, { a: [true, null, "x"] }]],
    ["sum", [0.5, 1, 2], 3.5],
    ["env", [], 0],
    ["now", [], 0],
    ["deep", [2000], 2000],
    ["allocate", [32], 32],
  ])("%s(%j) gives %j", (name, args, value) => {
    expect(library.call(name, ...args)).toEqual({ value });
  });

  test("a whole number keeps every digit", () => {
    const { value } = library.callWith("next", numberValue(parseNumber("9007199254740992")));
    expect(formatNumber(value.value)).toBe("9007199254740993");
  });

  test.each([
    ["fail", [], /^no such region$/],
    ["index", [4], /^lib.go:29: panic: .*index out of range/],
    ["same", [{ name: null, tcp_port: 1, tags: {} }], /attribute "name": a null/],
    ["read", [__filename], /Bad file number|not implemented/i],
    ["random", [], /no source of randomness/],
    ["exit", [], /exited with status 3/],
    ["bytes", [], /not UTF-8/],
  ])("%s(%j) is an error, and the next call works", (name, args, message) => {
    expect(library.call(name, ...args)).toEqual({ error: expect.stringMatching(message) });
    expect(library.call("count")).toEqual({ value: 1 });
  });

  test.each([0.5, 256, -1])("%d is no uint8, and is blamed", (number) => {
    expect(library.callWith("small", valueOf(1), valueOf(number))).toMatchObject({ kind: "error", argument: 1 });
  });

  test("what it prints goes to stderr", () => {
    const write = jest.spyOn(process.stderr, "write").mockImplementation(() => true);
    library.call("print", "hello");
    expect(write.mock.calls).toEqual([["hello\n"]]);
  });

  test("memory is limited", () => {
    expect(library.call("allocate", 512)).toEqual({ refusal: "Limit exceeded: script-memory" });
    expect(library.call("count")).toEqual({ value: 1 });
  });

  test.each([
    ["loop", [], "script-time", 50],
    ["deep", [-1], "script", 60_000],
  ])("%s(%j) is stopped", async (name, args, limit, scriptTime) => {
    const { call, limits } = await open({ "src/lib.go": LIBRARY });
    limits.scriptTime = scriptTime;
    expect(call(name, ...args)).toEqual({ refusal: expect.stringContaining(`Limit exceeded: ${limit}`) });
  });

  test("a build that is cached, or a built file, needs no Go", async () => {
    const noGo = { env: { ...env, PATH: cache } };
    const built = await buildGo({ name: "lib.go", bytes: Buffer.from(LIBRARY) }, testContext(noGo));
    expect((await open({ "lib.wasm": built }, noGo, false)).call("count")).toEqual({ value: 1 });
  });

  test("a damaged cache entry is built again", async () => {
    const folder = join(cache, "tfwalk/go/v1");
    for (const name of readdirSync(folder)) writeFileSync(join(folder, name), "cut");
    expect((await open({ "src/lib.go": LIBRARY })).call("count")).toEqual({ value: 1 });
  });

  test.each([
    ["\ufeffpackage lib\r\n\r\nfunc F() int { return missing }\r\n", /^source.go:3:\d+: undefined: missing/],
    [
      'package lib\nimport _ "example.invalid/x"\n',
      /^source.go:2:\d+: example.invalid\/x is not in the standard library/,
    ],
  ])("opentofu/go reports %j with its line", async (go, detail) => {
    const { problems } = await openProvider(goSupplier({ allowBuild: true }), { go }, { env, limits });
    expect(problems).toMatchObject([{ severity: "error", attribute: "go", detail: expect.stringMatching(detail) }]);
  });
});
