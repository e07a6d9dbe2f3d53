import { posix } from "node:path";
import { parseRegistryAddress, type RegistryAddress } from "@tfwalk/core/config/modules/address";
import { foldersOf } from "@tfwalk/core/config/modules/package-files";
import { withModuleSupply, type RemoteRequest, type Supplied } from "@tfwalk/core/config/modules/supply";
import { formatConstraints, type Constraint } from "@tfwalk/core/config/versions";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import pLimit from "p-limit";
import { reasonOf, withoutCredentials } from "../reason";
import { throughCache, type Fetched } from "./cache";
import type { FetchContext } from "./context";
import { fetchGitPackage } from "./git-package";
import { once } from "./once";
import { Registries } from "./registry";
import { identityOf, isPinned, parsePackageSource, type PackageSource } from "./source";
import { fetchArchive, readReferral } from "./web-package";

const DOWNLOADS_AT_ONCE = 6;
const MOST_REFERRALS = 5;
/** The longest delay that a timer can hold. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;
const PENDING: Supplied = { kind: "unavailable", reason: "it has not been asked for yet" };

/** Fetches the modules that loads ask for. It keeps each answer, so that all its loads agree on versions. */
export class ModuleFetcher {
  readonly #context: FetchContext;
  readonly #registries: Registries;
  readonly #answers = new Map<string, Supplied>();
  readonly #requests = new Map<string, Promise<Supplied>>();
  readonly #packages = new Map<string, Promise<Fetched>>();
  readonly #inTurn = pLimit(DOWNLOADS_AT_ONCE);

  constructor(context: FetchContext) {
    this.#context = context;
    this.#registries = new Registries(context);
  }

  /**
   * Loading is synchronous, so a pass notes the modules that it lacks, and is repeated once they are here. That takes
   * one more pass for each level at which a fetched module calls another.
   */
  async run<Result>(operation: () => Promise<Result>): Promise<Result> {
    for (;;) {
      const wanted = new Map<string, RemoteRequest>();
      const supply = (request: RemoteRequest): Supplied => {
        const key = JSON.stringify([request.source, request.versions]);
        const answer = this.#answers.get(key);
        if (answer === undefined) wanted.set(key, request);
        return answer ?? PENDING;
      };
      const result = await withModuleSupply(supply, operation);
      if (wanted.size === 0) return result;
      await Promise.all(
        Array.from(wanted, async ([key, request]) => {
          this.#answers.set(key, await once(this.#requests, key, () => this.#inTurn(() => this.#answer(request))));
        }),
      );
    }
  }

  async #answer({ source, versions }: RemoteRequest): Promise<Supplied> {
    const { fetchTime } = this.#context.limits;
    const signal = AbortSignal.timeout(Math.min(fetchTime, LONGEST_TIMEOUT));
    try {
      const address = parseRegistryAddress(source);
      const fetched = await (address === undefined
        ? this.#fromSource(source, signal, 0)
        : this.#fromRegistry(address, versions, signal));
      return { kind: "package", content: fetched.content, subdirectory: folderOf(fetched) };
    } catch (error) {
      const isLate = error instanceof Error && error.name === "TimeoutError";
      const refusal = signal.aborted || isLate ? limitExceeded("fetchTime", fetchTime, "Fetching this module") : error;
      if (refusal instanceof Refusal) return { kind: "refused", diagnostic: refusal.at(undefined) };
      return { kind: "unavailable", reason: reasonOf(error) };
    }
  }

  async #fromRegistry(
    address: RegistryAddress,
    constraints: readonly Constraint[],
    signal: AbortSignal,
  ): Promise<Fetched> {
    const registries = this.#registries;
    const choose = (): Promise<string> => registries.chooseVersion(address, constraints, signal);
    // An exact version needs no list, so that a cached one needs no network.
    const isExact = constraints.length === 1 && constraints[0]?.operator === "=";
    const version = isExact ? formatConstraints(constraints) : (await choose()).replace(/^v/, "");
    const identity = JSON.stringify([registries.identityOf(address), version]);
    const fetched = await once(this.#packages, identity, () =>
      throughCache(identity, this.#context, async () =>
        this.#fromSource(await registries.locate(address, await choose(), signal), signal, 1),
      ),
    );
    return below(fetched, address.subdirectory);
  }

  async #fromSource(text: string, signal: AbortSignal, referrals: number): Promise<Fetched> {
    if (referrals > MOST_REFERRALS) throw new Error(`servers pointed elsewhere more than ${MOST_REFERRALS} times`);
    const source = parsePackageSource(text);
    try {
      return below(await this.#package(source, signal, referrals), source.path);
    } catch (error) {
      if (error instanceof Refusal || (error instanceof Error && error.name === "TimeoutError")) throw error;
      throw new Error(`${source.label}: ${withoutCredentials(reasonOf(error), source.url)}`);
    }
  }

  async #package(source: PackageSource, signal: AbortSignal, referrals: number): Promise<Fetched> {
    const context = this.#context;
    let download: () => Promise<Fetched["content"]>;
    if (source.kind === "git") {
      download = () => fetchGitPackage(source, context, signal);
    } else {
      const { format } = source;
      if (format === undefined)
        return this.#fromSource(await readReferral(source, context, signal), signal, referrals + 1);
      download = () => fetchArchive(source, format, context, signal);
    }
    const fetch = async (): Promise<Fetched> => ({ content: await download(), path: "" });
    const identity = identityOf(source);
    // What a registry points to is kept under the registry's name and version, and need not be kept twice.
    const isKept = isPinned(source) && referrals === 0;
    return once(this.#packages, identity, () => (isKept ? throughCache(identity, context, fetch) : fetch()));
  }
}

function below({ content, path }: Fetched, folder: string): Fetched {
  return { content, path: posix.join(path, folder) };
}

/** A `*` stands for the only folder that there is, as at the top of an archive of a repository. */
function folderOf({ content, path }: Fetched): string {
  const names = path.split("/").filter((name) => name !== "" && name !== ".");
  if (names.includes("..")) throw new Error("its folder lies outside its package");
  return names.reduce((folder, name) => {
    const choices = name === "*" ? [...(foldersOf(content).get(folder) ?? [])] : [name];
    if (choices.length !== 1) throw new Error(`the * in its source matches ${choices.length} names, not one`);
    return posix.join(folder, ...choices);
  }, "");
}
