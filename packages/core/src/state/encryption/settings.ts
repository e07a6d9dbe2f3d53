import { isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile, type Range } from "@tfwalk/hcl/diagnostics/range";
import type { Environment } from "@tfwalk/hcl/environment";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { encryptionSchema, encryptionTargetSchema } from "../../config/blocks/schema";
import type { Config } from "../../config/model";
import { parseSource } from "../../config/parse-cache";
import { concealed } from "../../config/secrets";
import { constantScope } from "../../decoding/constants";
import { contentOf, readContent } from "../../decoding/content";
import { Decoder } from "../../decoding/decoder";

/** A `key_provider` or a `method` block. */
export interface Component {
  /** Such as `key_provider.pbkdf2.main`. */
  readonly address: string;
  readonly type: string;
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly range: Range;
}

export interface EncryptionSettings {
  /** By address. */
  readonly components: ReadonlyMap<string, Component>;
  /** The `method` of the state, and then that of each fallback. */
  readonly methods: readonly Attribute[];
}

const VARIABLE = "TF_ENCRYPTION";

/** The root module's `encryption` block, with its override files and then `TF_ENCRYPTION` merged in. */
export function readSettings(config: Config, environment: Environment): EncryptionSettings | Diagnostic {
  const given = fromEnvironment(config);
  if (given !== undefined && "severity" in given) return given;
  const decoder = new Decoder(constantScope(environment), false);
  const components = new Map<string, Component>();
  const methods: (Attribute | undefined)[] = [];
  for (const body of [
    ...config.root.module.encryption.map((block) => block.body),
    ...(given === undefined ? [] : [given]),
  ]) {
    const { blocks } = readContent(body, encryptionSchema, decoder);
    for (const component of componentsIn(blocks, decoder)) {
      const base = components.get(component.address)?.attributes ?? [];
      components.set(component.address, { ...component, attributes: new Map([...base, ...component.attributes]) });
    }
    const [method, ...fallbacks] = methodsOf(decoder.single(blocks, "state"), decoder);
    methods[0] = method ?? methods[0];
    if (fallbacks.length > 0) methods.splice(1, Infinity, ...fallbacks);
  }
  return decoder.diagnostics.find(isError) ?? { components, methods: methods.filter((method) => method !== undefined) };
}

function fromEnvironment({ env, limits }: Config): Body | Diagnostic | undefined {
  const text = env[VARIABLE]?.trim() ?? "";
  if (text === "") return undefined;
  const { body, diagnostics } = parseSource(
    new SourceFile(VARIABLE, text),
    text.startsWith("{") ? encryptionSchema : undefined,
    limits,
  );
  const failure = diagnostics.find(isError);
  return failure === undefined ? body : concealed(failure);
}

function componentsIn(blocks: readonly Block[], decoder: Decoder): Iterable<Component> {
  const found = new Map<string, Component>();
  for (const { type: kind, labels, body, range } of blocks) {
    if (kind !== "key_provider" && kind !== "method") continue;
    const address = [kind, ...labels].join(".");
    const first = found.get(address);
    if (first !== undefined) decoder.duplicate(`Duplicate ${kind}`, `A declaration of ${address}`, first.range, range);
    const attributes = new Map(body.attributes.map((attribute) => [attribute.name, attribute]));
    found.set(address, { address, type: labels[0] ?? "", attributes, range });
  }
  return found.values();
}

function methodsOf(state: Block | undefined, decoder: Decoder): (Attribute | undefined)[] {
  const methods: (Attribute | undefined)[] = [];
  for (let target = state; target !== undefined;) {
    const { attributes, blocks } = contentOf(target, encryptionTargetSchema, decoder);
    methods.push(attributes.get("method"));
    target = decoder.single(blocks, "fallback");
  }
  return methods;
}
