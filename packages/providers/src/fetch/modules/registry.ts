import type { RegistryAddress } from "@tfwalk/core/config/modules/address";
import { formatConstraints, parseConstraints, satisfies, type Constraint } from "@tfwalk/core/config/versions";
import { lazy } from "@tfwalk/hcl/lazy";
import { bodyOf, request, StatusError } from "../http";
import { isLoopback } from "../source";
import { field, hostKey, MODULES_SERVICE, readRegistrySettings, type RegistrySettings } from "./cli-config";
import { answerLimit, type FetchContext } from "./context";
import { once } from "./once";
import { referredSource } from "./source";

interface Answer {
  /** Where the answer came from, after redirects. */
  readonly url: URL;
  readonly headers: Headers;
  /** Undefined where the body is not JSON. */
  readonly document: unknown;
}

/** A client of the module registry protocol. It asks each question once. */
export class Registries {
  readonly #context: FetchContext;
  readonly #settings: () => RegistrySettings;
  readonly #services = new Map<string, Promise<URL>>();
  readonly #versions = new Map<string, Promise<string[]>>();

  constructor(context: FetchContext) {
    this.#context = context;
    this.#settings = lazy(() => readRegistrySettings(context));
  }

  /** What tells this registry's modules from those of a mirror that the settings put under the same name. */
  identityOf({ host, name }: RegistryAddress): string {
    return JSON.stringify([host, this.#settings().services.get(hostKey(host)), name]);
  }

  /** The newest that the constraints allow. A prerelease is taken only where they name it exactly. */
  async chooseVersion(
    address: RegistryAddress,
    constraints: readonly Constraint[],
    signal: AbortSignal,
  ): Promise<string> {
    const all = await once(this.#versions, this.identityOf(address), () => this.#listVersions(address, signal));
    const isNamed = constraints.some(({ operator }) => operator === "=");
    const allowed = all.filter((version) => satisfies(version, constraints) && (isNamed || !/^[^+]*-/.test(version)));
    const chosen = newest(allowed);
    if (chosen !== undefined) return chosen;
    const latest = newest(all);
    const wanted = constraints.length === 0 ? "is a release" : `matches ${formatConstraints(constraints)}`;
    throw new Error(
      `no version of ${address.name} ${wanted}${latest === undefined ? "" : `; the newest is ${latest}`}`,
    );
  }

  /** The source of one version's package. */
  async locate({ host, name }: RegistryAddress, version: string, signal: AbortSignal): Promise<string> {
    const service = await this.#service(host, signal);
    const download = new URL(`${name}/${encodeURIComponent(version)}/download`, service);
    const { url, headers, document } = await this.#ask(download, `version ${version} of ${name}`, signal);
    const location = field(document, "location") ?? headers.get("x-terraform-get");
    if (typeof location !== "string" || location === "") throw new Error(`${host} does not say where ${name} is`);
    return referredSource(location, url);
  }

  async #listVersions({ host, name }: RegistryAddress, signal: AbortSignal): Promise<string[]> {
    const service = await this.#service(host, signal);
    const { document } = await this.#ask(new URL(`${name}/versions`, service), `module ${name}`, signal);
    const entries = field(field(field(document, "modules"), "0"), "versions");
    if (!Array.isArray(entries)) throw new Error(`${host} gave no list of versions for ${name}`);
    return entries
      .map((entry) => field(entry, "version"))
      .filter((version): version is string => typeof version === "string" && satisfies(version, []));
  }

  #service(host: string, signal: AbortSignal): Promise<URL> {
    return once(this.#services, host, async () => {
      const configured = this.#settings().services.get(hostKey(host));
      const url =
        configured === undefined ? await this.#discover(host, signal) : new URL(configured, `https://${host}`);
      if (!url.pathname.endsWith("/")) url.pathname += "/";
      return url;
    });
  }

  async #discover(host: string, signal: AbortSignal): Promise<URL> {
    const address = new URL(`https://${host}/.well-known/terraform.json`);
    const { url, document } = await this.#ask(address, "module registry", signal).catch((error: unknown) => {
      // A registry on this machine seldom has a certificate.
      if (!isLoopback(address) || field(field(error, "cause"), "library") !== "SSL routines") throw error;
      return this.#ask(new URL(address.href.replace("https:", "http:")), "module registry", signal);
    });
    const service = field(document, MODULES_SERVICE);
    if (typeof service !== "string") throw new Error(`${host} has no module registry`);
    return new URL(service, url);
  }

  async #ask(url: URL, subject: string, signal: AbortSignal): Promise<Answer> {
    try {
      const response = await request({ url: url.href, checksum: undefined }, signal, (step) => this.#tokenFor(step));
      const body = await bodyOf(response, answerLimit(this.#context), `The answer of ${url.host}`);
      return { url: new URL(response.url), headers: response.headers, document: parseJson(body) };
    } catch (error) {
      if (!(error instanceof StatusError)) throw error;
      if (error.status === 404) throw new Error(`${url.host} has no ${subject}`);
      if (error.status !== 401 && error.status !== 403) throw error;
      const advice = this.#tokenFor(url) === undefined ? "wants a token, and none is set for it" : "refused its token";
      throw new Error(`${url.host} ${advice}`);
    }
  }

  #tokenFor({ host }: URL): string | undefined {
    const token = this.#settings().tokens.get(hostKey(host))?.trim();
    // fetch would reject such a header, and quote it.
    if (token !== undefined && /[^ -~]/.test(token))
      throw new Error(`the token for ${host} has a character that none can have`);
    return token;
  }
}

function newest(versions: readonly string[]): string | undefined {
  const release = (version: string): string => version.replace(/[-+].*/, "");
  const isAfter = (version: string, other: string): boolean =>
    satisfies(release(version), parseConstraints(`> ${release(other)}`) ?? []);
  return versions.reduce<string | undefined>(
    (best, version) => (best === undefined || isAfter(version, best) ? version : best),
    undefined,
  );
}

function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    return undefined;
  }
}
