import { error, hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Environment, Scope } from "@tfwalk/hcl/eval/scope";
import type { Block, Body } from "@tfwalk/hcl/syntax/ast";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { isMapping } from "@tfwalk/hcl/values/value";
import { withoutKeys } from "../addresses/contains";
import { formatInstance, inModule, type InstanceAddress } from "../addresses/instance";
import { instanceAddressOf } from "../addresses/parse-instance";
import { formatResource } from "../addresses/resource";
import type { Config } from "../config/model";
import { Mocks, type MockValues } from "./mocks";

const OVERRIDES = new Map([
  ["override_resource", { takes: "managed", noun: "a resource", argument: "values" }],
  ["override_data", { takes: "data", noun: "a data source", argument: "values" }],
  ["override_module", { takes: "module", noun: "a module call", argument: "outputs" }],
]);
const DEFAULTS = new Map([
  ["mock_resource", "managed"],
  ["mock_data", "data"],
]);
/** The rest of a test file, which may be given as it is. */
const TEST_BLOCKS = ["run", "variables", "provider", "test"];

/** Reads the blocks of `tofu test` that stand in for providers and modules. */
export function readMocks(
  source: SourceFile,
  config: Config,
  environment: Environment,
): { mocks: Mocks; diagnostics: readonly Diagnostic[] } {
  const { body, diagnostics } = parseFile(source, config.limits);
  const reader = new MockReader(config, basicScope(environment, new Map()));
  if (hasErrors(diagnostics)) return { mocks: reader.mocks, diagnostics };
  for (const { name, range } of body.attributes) {
    reader.diagnostics.push(
      error("Unsupported argument", `A mock file holds only blocks. Move ${name} into one.`, range),
    );
  }
  reader.readBlocks(body);
  return reader;
}

class MockReader {
  readonly mocks = new Mocks();
  readonly diagnostics: Diagnostic[] = [];
  readonly #config: Config;
  readonly #scope: Scope;

  constructor(config: Config, scope: Scope) {
    this.#config = config;
    this.#scope = scope;
  }

  readBlocks({ blocks }: Body): void {
    for (const block of blocks) {
      const { type, range } = block;
      const mode = DEFAULTS.get(type);
      if (OVERRIDES.has(type)) {
        this.#readOverride(block);
      } else if (type === "mock_provider") {
        this.#readProvider(block);
      } else if (mode !== undefined) {
        this.mocks.defaults.set(`${mode} ${block.labels[0] ?? ""}`, this.#readValues(block, "defaults"));
      } else if (TEST_BLOCKS.includes(type)) {
        this.diagnostics.push(
          warning("Block not used", `tfwalk takes only mocks from this file, so it skips this ${type} block.`, range),
        );
      } else {
        const known = [...OVERRIDES.keys(), ...DEFAULTS.keys(), "mock_provider"];
        const detail = `A mock file takes ${known.join(", ")}.${didYouMean(type, known)}`;
        this.diagnostics.push(error("Unsupported block type", detail, range));
      }
    }
  }

  #readProvider({ body }: Block): void {
    for (const { name, range } of body.attributes) {
      if (name === "override_during") continue;
      const detail = `tfwalk skips ${name}: it takes the blocks written here, for every configuration of the provider.`;
      this.diagnostics.push(warning("Argument not used", detail, range));
    }
    this.readBlocks(body);
  }

  #readOverride(block: Block): void {
    const { takes, noun = "", argument = "" } = OVERRIDES.get(block.type) ?? {};
    const expression = block.body.attributes.find(({ name }) => name === "target")?.expression;
    const values = this.#readValues(block, argument);
    if (expression === undefined) {
      this.diagnostics.push(error("Missing required argument", `Set target to the address of ${noun}.`, block.range));
      return;
    }
    const target = instanceAddressOf(expression);
    if (target === undefined || (target.resource?.mode ?? "module") !== takes) {
      this.diagnostics.push(
        error(
          "Invalid override target",
          `${block.type} takes the address of ${noun}, with no quotes.`,
          expression.range,
        ),
      );
      return;
    }
    const keyless = formatInstance(withoutKeys(target));
    const problem =
      this.#whyMissing(target, keyless, expression.range) ?? this.#undeclaredOutput(keyless, values, block.range);
    if (problem !== undefined) this.diagnostics.push(problem);
    this.mocks.override(target, values);
  }

  #readValues({ body, type }: Block, argument: string): MockValues {
    let values: MockValues = new Map();
    for (const { name, expression, range } of body.attributes) {
      if (name === "target" || name === "override_during") continue;
      if (name !== argument) {
        this.diagnostics.push(error("Unsupported argument", `${type} takes ${argument}, not ${name}.`, range));
        continue;
      }
      const { value, diagnostics } = evaluate(expression, this.#scope);
      this.diagnostics.push(...diagnostics);
      if (isMapping(value))
        values = new Map(Array.from(value.entries, ([key, part]) => [key, withMarks(part, value.marks)]));
      else if (!hasErrors(diagnostics))
        this.diagnostics.push(error("Invalid override values", `${name} must be an object.`, expression.range));
    }
    return values;
  }

  #whyMissing({ module, resource }: InstanceAddress, keyless: string, range: Range): Diagnostic | undefined {
    let tree = this.#config.root;
    for (const { name } of module) {
      const child = tree.children.get(name);
      if (child === undefined) break;
      tree = child;
    }
    const isDeclared =
      resource === undefined
        ? tree.path === keyless
        : inModule(tree.path, formatResource(resource)) === keyless &&
          tree.module.resources.has(formatResource(resource));
    if (isDeclared) return undefined;
    if (tree.opaque !== undefined) {
      return warning(
        "Mock not used",
        `${keyless} is inside ${tree.path}, which ${tree.opaque}. Use override_module on that.`,
        range,
      );
    }
    const names = [...tree.module.resources.keys(), ...Array.from(tree.children.keys(), (name) => `module.${name}`)];
    const near = didYouMean(
      keyless,
      names.map((name) => inModule(tree.path, name)),
    );
    return error("Invalid override target", `The configuration has no ${keyless}.${near}`, range);
  }

  #undeclaredOutput(keyless: string, values: MockValues, range: Range): Diagnostic | undefined {
    const tree = this.#config.modules.get(keyless);
    if (tree === undefined || tree.opaque !== undefined) return undefined;
    const stray = [...values.keys()].find((name) => !tree.module.outputs.has(name));
    if (stray === undefined) return undefined;
    return warning(
      "Output not found",
      `${keyless} has no output named ${stray}.${didYouMean(stray, tree.module.outputs.keys())}`,
      range,
    );
  }
}
