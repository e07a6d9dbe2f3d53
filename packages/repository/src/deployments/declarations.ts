import { dirname, join, resolve } from "node:path";
import { environmentOf } from "@tfwalk/core/config/context";
import { constantScope } from "@tfwalk/core/decoding/constants";
import { contentOf, readContent, type Content } from "@tfwalk/core/decoding/content";
import { Decoder } from "@tfwalk/core/decoding/decoder";
import { block, body } from "@tfwalk/core/decoding/schema";
import { filenameOf } from "@tfwalk/core/files/source";
import { isWithin } from "@tfwalk/core/files/within";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { lazy } from "@tfwalk/hcl/lazy";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { quote } from "@tfwalk/hcl/values/quote";
import type { Value } from "@tfwalk/hcl/values/value";
import { DEPLOYMENT_FILE, perCheckout, type Checkout } from "../checkout/checkout";
import { concealGivenValues } from "../checkout/literals";
import { NO_NAMES, type Names } from "../evaluation/bindings";
import { kindAt, realPathOf } from "../files/paths";
import { DeclarationScope } from "./declaration-scope";

/** One deployment that tfwalk.hcl declares. Its paths are absolute. */
export interface Declaration {
  readonly name: string;
  readonly root: string;
  readonly variableFiles: readonly string[];
  readonly variables: ReadonlyMap<string, Value>;
  readonly workspace: string | undefined;
  readonly mockFile: string | undefined;
  readonly backendFiles: readonly string[];
  readonly backendValues: ReadonlyMap<string, Value>;
  /** The names of the deployments that it waits for. A label with `for_each` is replaced by its instances. */
  readonly dependsOn: readonly string[];
  readonly range: Range;
}

/** What tfwalk.hcl says. With no such file, it says nothing. */
export interface Declarations {
  readonly path: string;
  readonly byName: ReadonlyMap<string, Declaration>;
  /** The names of the deployments that the blocks with each label declare. */
  readonly byLabel: ReadonlyMap<string, readonly string[]>;
  /** The files and folders that its expressions read. */
  readonly read: ReadonlySet<string>;
  readonly diagnostics: readonly Diagnostic[];
  ignores(path: string): boolean;
}

const FORMAT_VERSION = 1;
const NAME = /^\w[\w.-]*$/;
const deploymentSchema = body({
  values: [
    "for_each",
    "root",
    "var_files",
    "variables",
    "workspace",
    "mock",
    "backend_files",
    "backend_config",
    "depends_on",
  ],
  required: ["root"],
});
const declarationsSchema = body({
  values: ["format_version", "ignore"],
  blocks: { locals: block(body({ others: "template" })), deployment: block(deploymentSchema, "name") },
});
const picomatch = lazy(() => require("picomatch") as typeof import("picomatch"));

export const declarationsIn = perCheckout((checkout): Declarations => {
  const path = join(checkout.top(), DEPLOYMENT_FILE);
  const nothing = { path, byName: new Map(), byLabel: new Map(), read: new Set<string>(), ignores: () => false };
  if (kindAt(checkout.files, path) === undefined) return { ...nothing, diagnostics: [] };
  const { body: content, diagnostics } = checkout.parse(path, declarationsSchema);
  if (content === undefined || hasErrors(diagnostics)) return { ...nothing, diagnostics };
  concealGivenValues(content);
  const reader = new DeclarationReader(checkout, path, content);
  const found = reader.read();
  // Half of the file could hide a deployment, where none of it leaves every root module to be inferred.
  return hasErrors(found.diagnostics) ? { ...nothing, diagnostics: distinct(found.diagnostics) } : found;
});

class DeclarationReader {
  readonly #checkout: Checkout;
  readonly #path: string;
  readonly #expressions: DeclarationScope;
  readonly #content: Content;
  readonly #decoder: Decoder;
  readonly #range: Range;
  readonly #byName = new Map<string, Declaration>();
  readonly #byLabel = new Map<string, string[]>();

  constructor(checkout: Checkout, path: string, content: Body) {
    this.#checkout = checkout;
    this.#path = path;
    this.#range = new Range(content.range.source, 0, 0);
    this.#decoder = new Decoder(constantScope(environmentOf(checkout, () => undefined)), false);
    this.#content = readContent(content, declarationsSchema, this.#decoder);
    const locals = this.#content.blocks.filter(({ type }) => type === "locals");
    this.#expressions = new DeclarationScope(checkout, dirname(path), locals, this.#decoder);
  }

  read(): Declarations {
    const { attributes, blocks } = this.#content;
    const found = { path: this.#path, byName: this.#byName, byLabel: this.#byLabel, read: this.#expressions.read };
    const ofVersion = this.#checkVersion(attributes.get("format_version"));
    if (ofVersion !== undefined) return { ...found, diagnostics: [ofVersion], ignores: () => false };
    for (const each of blocks) if (each.type === "deployment") this.#addBlock(each);
    for (const [name, each] of this.#byName) this.#byName.set(name, { ...each, dependsOn: this.#dependenciesOf(each) });
    const globs = this.#expressions.texts(attributes.get("ignore"), NO_NAMES);
    return { ...found, ignores: matcherOf(globs, dirname(this.#path)), diagnostics: this.#decoder.diagnostics };
  }

  #checkVersion(attribute: Attribute | undefined): Diagnostic | undefined {
    if (attribute === undefined) {
      return error(
        "Missing format version",
        `Start ${DEPLOYMENT_FILE} with format_version = ${FORMAT_VERSION}.`,
        this.#range,
      );
    }
    if (attribute.expression.kind === "number" && Number(attribute.expression.digits) === FORMAT_VERSION)
      return undefined;
    const detail = `This tfwalk reads format_version = ${FORMAT_VERSION}. A later number needs a later tfwalk.`;
    return error("Unsupported format version", detail, attribute.range);
  }

  #addBlock(syntax: Block): void {
    const { attributes } = contentOf(syntax, deploymentSchema, this.#decoder);
    const [label = ""] = syntax.labels;
    if (!NAME.test(label)) {
      this.#decoder.error("Invalid deployment name", 'Use letters, digits, "_", "-" and ".".', syntax.range);
    }
    const instances = this.#byLabel.get(label) ?? [];
    this.#byLabel.set(label, instances);
    for (const [key, names] of this.#expressions.instances(attributes.get("for_each"))) {
      const name = key === undefined ? label : `${label}:${key}`;
      const first = this.#byName.get(name);
      if (first !== undefined)
        this.#decoder.duplicate("Duplicate deployment", `The deployment ${name}`, first.range, syntax.range);
      this.#byName.set(name, this.#declaration(name, attributes, names, syntax.range));
      instances.push(name);
    }
  }

  #declaration(name: string, attributes: Content["attributes"], names: Names, range: Range): Declaration {
    const expressions = this.#expressions;
    const { files } = this.#checkout;
    const pathOf = (written: string): string => resolve(dirname(this.#path), written);
    const mock = expressions.text(attributes.get("mock"), names);
    return {
      name,
      range,
      root: realPathOf(files, pathOf(expressions.text(attributes.get("root"), names) ?? ".")),
      variableFiles: expressions.texts(attributes.get("var_files"), names).map(pathOf),
      variables: expressions.entries(attributes.get("variables"), names),
      workspace: expressions.text(attributes.get("workspace"), names),
      mockFile: mock === undefined ? undefined : pathOf(mock),
      backendFiles: expressions.texts(attributes.get("backend_files"), names).map(pathOf),
      backendValues: expressions.entries(attributes.get("backend_config"), names),
      dependsOn: expressions.texts(attributes.get("depends_on"), names),
    };
  }

  #dependenciesOf({ dependsOn, range }: Declaration): string[] {
    const names = dependsOn.flatMap((name) => {
      const meant = this.#byName.has(name) ? [name] : this.#byLabel.get(name);
      if (meant !== undefined) return meant;
      const advice = didYouMean(name, [...this.#byName.keys(), ...this.#byLabel.keys()]);
      const detail = `depends_on names ${quote(name)}, which no deployment block declares.${advice}`;
      this.#decoder.error("Unknown deployment", detail, range);
      return [];
    });
    return [...new Set(names)];
  }
}

/** As in .gitignore, a glob with no slash fits at any depth, and one that fits a folder takes in all that it holds. */
function matcherOf(globs: readonly string[], top: string): Declarations["ignores"] {
  const rules = globs
    .filter((glob) => !/^!?\/*$/.test(glob))
    .map((written) => {
      const glob = written.replace(/^!/, "").replace(/\/+$/, "");
      const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
      return { ignores: !written.startsWith("!"), fits: picomatch()([anchored, `${anchored}/**`], { dot: true }) };
    });
  return (path) => {
    const name = rules.length > 0 && path !== top && isWithin(top, path) ? filenameOf(top, path) : undefined;
    return name !== undefined && rules.findLast(({ fits }) => fits(name))?.ignores === true;
  };
}
