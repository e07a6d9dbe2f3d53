import { isUtf8 } from "node:buffer";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { readCachedBytes, sha256, writeCachedBytes } from "../cached-bytes";
import { userCache } from "../fetch/cache";
import type { LibraryFile } from "../fetch/library-file";
import { glueFor } from "./glue";
import { readGoSource } from "./source";

export type BuildContext = Pick<ProviderContext, "env" | "limits" | "signal">;

/** `go:wasmexport` came with this release. */
const GO_VERSION = "1.24";
const SHOWN_LINES = 10;

/**
 * Compiles a Go file to WebAssembly, or takes that from the cache. Throws a ValueError for an error in the file, and a
 * Refusal where Go is missing or takes too long.
 */
export async function buildGo(file: LibraryFile, context: BuildContext): Promise<Uint8Array> {
  if (!isUtf8(file.bytes)) throw new ValueError(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  const source = readGoSource(new TextDecoder().decode(file.bytes));
  const files = {
    "go.mod": `module tfwalk\n\ngo ${GO_VERSION}\n`,
    "main.go": glueFor(basename(file.name), source),
    "library/library.go": source.code,
  };
  const entry = join(userCache(context.env), "tfwalk", "go", "v1", sha256(JSON.stringify(files)).toString("hex"));
  const cached = await readCachedBytes(entry);
  if (cached !== undefined) return cached;
  const built = await compile(files, file.name, context);
  await writeCachedBytes(entry, built);
  return built;
}

async function compile(files: Readonly<Record<string, string>>, name: string, context: BuildContext): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), "tfwalk-go-"));
  try {
    await mkdir(join(folder, "library"));
    for (const [path, text] of Object.entries(files)) await writeFile(join(folder, path), text);
    const args = ["build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", "out.wasm"];
    const { signal, limits } = context;
    const options = {
      cwd: folder,
      env: goEnvironment(context.env, folder),
      signal,
      timeout: Math.min(limits.pluginTime, 2 ** 31 - 1),
    };
    await promisify(execFile)("go", args, options).catch((failure: unknown) => {
      throw explain(failure as BuildFailure, name, context);
    });
    return await readFile(join(folder, "out.wasm"));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Nothing of the user's Go settings reaches the build, so it downloads nothing and runs only the compiler. */
function goEnvironment(env: BuildContext["env"], folder: string): NodeJS.ProcessEnv {
  const inherited = ["PATH", "SystemRoot", "HOME", "USERPROFILE", "GOROOT"].map(
    (name) => [name, env[name] ?? process.env[name]] as const,
  );
  return {
    ...Object.fromEntries(inherited),
    ...{ GOOS: "wasip1", GOARCH: "wasm", CGO_ENABLED: "0" },
    ...{ GOENV: "off", GOWORK: "off", GOPROXY: "off", GOTOOLCHAIN: "local" },
    GOPATH: join(folder, "path"),
    GOTMPDIR: folder,
    GOCACHE: env.GOCACHE ?? join(userCache(env), "go-build"),
  };
}

interface BuildFailure {
  readonly code?: string | number;
  readonly killed?: boolean;
  readonly stderr?: string;
}

function explain({ code, killed, stderr = "" }: BuildFailure, name: string, { limits, signal }: BuildContext): Error {
  if (signal.aborted) return new Refusal("Walk halted", `The build of ${name} was cancelled.`);
  if (killed === true) return limitExceeded("pluginTime", limits.pluginTime, `The build of ${name}`);
  if (typeof code === "string" || /requires go >=|not supported on wasip1|unsupported GOOS/.test(stderr)) {
    const advice = `Install it, or run "tfwalk provider build" where it is installed and use the .wasm file as the source.`;
    return new Refusal(
      "Go is not installed",
      `${name} needs Go ${GO_VERSION} or later on the PATH to be built. ${advice}`,
    );
  }
  const lines = stderr.split("\n").filter((line) => /\S/.test(line) && !/^(#|\s*go get )/.test(line));
  const text = lines
    .slice(0, SHOWN_LINES)
    .join("\n")
    .replace(/(\.[\\/])?library[\\/]library\.go/g, () => name);
  return new ValueError(
    text.replace(
      /no required module provides package (\S+);.*/g,
      "$1 is not in the standard library, which is all that a library can import",
    ),
  );
}
