import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Environment } from "@tfwalk/hcl/environment";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SENSITIVE } from "@tfwalk/hcl/values/marks";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { isMapping, nullValue } from "@tfwalk/hcl/values/value";
import { formatDeclaration, formatInstance } from "../addresses/instance";
import { formatProviderReference } from "../addresses/provider";
import type { Config, ModuleTree } from "../config/model";
import { parseSource } from "../config/parse-cache";
import { concealed, withoutSource } from "../config/secrets";
import { constantScope, constantText } from "../decoding/constants";
import { contentOf, readContent } from "../decoding/content";
import { Decoder } from "../decoding/decoder";
import type { Schema } from "../decoding/schema";
import { readSource } from "../files/source";
import { MockLayer, Mocks } from "./mocks";
import type { MockValues } from "./overrides";
import { mockFileSchema, mockProviderSchema } from "./schema";
import { missingTarget, targetOf } from "./targets";

const OVERRIDES = new Map([
  ["override_resource", { takes: "managed", noun: "a resource" }],
  ["override_data", { takes: "data", noun: "a data source" }],
  ["override_module", { takes: "module", noun: "a module call" }],
]);
const DEFAULTS = new Map([
  ["mock_resource", "managed"],
  ["mock_data", "data"],
]);

export interface ReadMocks {
  readonly mocks: Mocks;
  readonly diagnostics: readonly Diagnostic[];
}

/** Reads the blocks of `tofu test` that stand in for providers and modules. With no `source`, the preset's are used. */
export function readMocks(source: SourceFile | undefined, config: Config, environment: Environment): ReadMocks {
  const { mockFile, overrides = [] } = config.preset;
  const mocks = new Mocks();
  for (const { target, values } of overrides) mocks.preset.set(target, values);
  const file = source ?? (mockFile === undefined ? undefined : readSource(config, mockFile));
  if (file === undefined) return { mocks, diagnostics: [] };
  return { mocks, diagnostics: file instanceof SourceFile ? readFile(file, mocks, config, environment) : [file] };
}

/** A file that is given by mistake may hold secrets, so nothing is quoted from one that is not plainly a mock file. */
function readFile(source: SourceFile, mocks: Mocks, config: Config, environment: Environment): readonly Diagnostic[] {
  const { filename } = source;
  const text = source.text.replace(/^\ufeff/, "");
  const isJson = filename.endsWith(".json") || /^\s*\{/.test(text);
  if (isJson && /"lineage"\s*:/.test(text) && /"serial"\s*:/.test(text)) {
    return [error("State given as a mock file", `${filename} is a state. Give it as the state instead.`)];
  }
  const { body, diagnostics } = parseSource(
    new SourceFile(filename, text),
    isJson ? mockFileSchema : undefined,
    config.limits,
  );
  const hasMocks = body?.blocks.some(({ type }) => /^(override|mock)_/.test(type)) === true;
  if (body === undefined || hasErrors(diagnostics))
    return hasMocks && !isJson ? diagnostics : diagnostics.map(concealed);
  const decoder = new Decoder(constantScope(environment), false);
  new MockReader(mocks, config, decoder).read(body);
  return hasMocks && !isJson ? decoder.diagnostics : decoder.diagnostics.map(withoutSource);
}

class MockReader {
  readonly #mocks: Mocks;
  readonly #config: Config;
  readonly #decoder: Decoder;

  constructor(mocks: Mocks, config: Config, decoder: Decoder) {
    this.#mocks = mocks;
    this.#config = config;
    this.#decoder = decoder;
  }

  read(body: Body): void {
    const { blocks } = readContent(body, mockFileSchema, this.#decoder);
    for (const block of blocks) {
      if (block.type === "mock_provider") this.#readProvider(block);
      else if (block.type === "run") this.#skipRun(block);
      else this.#readMock(block, mockFileSchema, this.#mocks.file);
    }
  }

  #skipRun({ body }: Block): void {
    const override = body.blocks.find(({ type }) => OVERRIDES.has(type));
    if (override === undefined) return;
    const detail = "tfwalk plans no run block, so it skips the overrides in this one. To use them, move them out.";
    this.#decoder.warn("Block not used", detail, override.range);
  }

  #readProvider(block: Block): void {
    const decoder = this.#decoder;
    const { providers } = this.#mocks;
    const [name = ""] = block.labels;
    const { attributes, blocks } = contentOf(block, mockProviderSchema, decoder);
    const alias = constantText(attributes.get("alias"), decoder);
    const folder = attributes.get("source");
    if (folder !== undefined) {
      const detail = "tfwalk reads one mock file, so it skips source. Put that folder's blocks here.";
      decoder.warn("Argument not used", detail, folder.range);
    }
    if (providers.some((other) => other.name === name && other.alias === alias)) {
      const detail = `This file mocks ${formatProviderReference({ name, alias })} already. Keep one of the two.`;
      decoder.error("Duplicated `mock_provider` block", detail, block.range);
    }
    const layer = new MockLayer();
    providers.push({ name, alias, source: this.#config.root.module.requiredProviders.get(name)?.source, layer });
    for (const nested of blocks) this.#readMock(nested, mockProviderSchema, layer);
  }

  #readMock(block: Block, around: Schema, layer: MockLayer): void {
    const { type, labels } = block;
    const schema = around.blocks.get(type)?.body;
    if (schema === undefined || !(OVERRIDES.has(type) || DEFAULTS.has(type))) return;
    const { attributes } = contentOf(block, schema, this.#decoder);
    const values = this.#valuesOf(attributes.get("defaults") ?? attributes.get("values") ?? attributes.get("outputs"));
    const target = attributes.get("target");
    if (target !== undefined) this.#override(block, target, values, layer);
    if (!DEFAULTS.has(type)) return;
    const key = [DEFAULTS.get(type), ...labels].join(" ");
    if (layer.defaults.has(key)) this.#duplicate(block, labels.join(""));
    layer.defaults.set(key, values);
  }

  #override(block: Block, { expression }: Attribute, values: MockValues, layer: MockLayer): void {
    const { takes, noun = "" } = OVERRIDES.get(block.type) ?? {};
    const { range } = expression;
    const target = targetOf(expression);
    if (target === undefined || (target.resource?.mode ?? "module") !== takes) {
      this.#decoder.error(
        "Invalid override target",
        `${block.type} takes the address of ${noun}, with no quotes.`,
        range,
      );
      return;
    }
    const missing = missingTarget(target, this.#config.root, range);
    // One mock_provider often serves several modules, so OpenTofu lets it name what this one lacks.
    if (missing !== undefined)
      this.#decoder.report([layer === this.#mocks.file ? missing : { ...missing, severity: "warning" }]);
    if (layer.overrides.has(target)) this.#duplicate(block, formatInstance(target));
    const called = target.resource === undefined ? this.#config.modules.get(formatDeclaration(target)) : undefined;
    layer.overrides.set(target, called === undefined ? values : this.#allOutputs(called, values, block));
  }

  /** An output that the mock leaves out is null. Those of a module that is not installed have no names to fill in. */
  #allOutputs({ path, module, opaque }: ModuleTree, values: MockValues, { range }: Block): MockValues {
    if (opaque !== undefined) return values;
    const { outputs } = module;
    for (const name of values.keys()) {
      if (outputs.has(name)) continue;
      this.#decoder.warn(
        "Output not found",
        `${path} has no output named ${name}.${didYouMean(name, outputs.keys())}`,
        range,
      );
    }
    return new Map(
      Array.from(outputs.values(), ({ name, sensitive }) => {
        const value = values.get(name) ?? nullValue(dynamicType);
        return [name, sensitive ? withMarks(value, SENSITIVE) : value];
      }),
    );
  }

  #valuesOf(attribute: Attribute | undefined): MockValues {
    if (attribute === undefined) return new Map();
    const { name, expression } = attribute;
    const { value, diagnostics } = evaluate(expression, basicScope(this.#decoder.constants.environment, new Map()));
    this.#decoder.report(diagnostics);
    if (isMapping(value)) return mapEntries(value.entries, (part) => withMarks(part, value.marks));
    if (!hasErrors(diagnostics))
      this.#decoder.error("Invalid override values", `${name} must be an object.`, expression.range);
    return new Map();
  }

  #duplicate({ type, range }: Block, subject: string): void {
    this.#decoder.error(
      `Duplicated \`${type}\` block`,
      `Another block here is for ${subject} too. Keep one of the two.`,
      range,
    );
  }
}
