import { inModule } from "@tfwalk/core/addresses/instance";
import { formatProviderReference, formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type {
  Config,
  ModuleTree,
  Output,
  ProviderBlock,
  Repetition,
  Resource,
  Variable,
} from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import { evaluateStatically } from "@tfwalk/core/config/static-scope";
import { formatConstraints, parseConstraints } from "@tfwalk/core/config/versions";
import type { ProviderNode } from "@tfwalk/core/nodes/provider";
import { schemaOf } from "@tfwalk/core/schemas/lookup";
import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import type { Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import type { Data } from "@tfwalk/hcl/values/data";
import { compareText } from "@tfwalk/hcl/values/text";
import { typeToJson } from "@tfwalk/hcl/values/type-json";
import { build } from "@tfwalk/transformers/build";
import type { Walked } from "../plan";
import { ExpressionWriter, isMasked } from "./expressions";
import { present, unlessEmpty, type Json, type ValueWriter } from "./values";

const MODES = ["managed", "data", "ephemeral"];

/** The `configuration` member: what is written, before any evaluation. */
export class ConfigurationWriter {
  readonly #config: Config;
  readonly #walked: Walked;
  readonly #values: ValueWriter;
  readonly #expressions: ExpressionWriter;
  /** By the address of a resource block. */
  readonly #providers = new Map<string, ProviderNode>();

  constructor(config: Config, walked: Walked, values: ValueWriter) {
    this.#config = config;
    this.#walked = walked;
    this.#values = values;
    this.#expressions = new ExpressionWriter(config, values);
    // The graph of the plan may be only a part, and the configuration is always whole.
    for (const [{ address }, { node }] of build(config).providers) this.#providers.set(address, node);
  }

  write(): Json {
    return present({
      provider_config: unlessEmpty(this.#providerConfigs()),
      root_module: this.#module(this.#config.root),
    });
  }

  #providerConfigs(): Json {
    const configs = new Map<string, Json>();
    const add = (tree: ModuleTree, name: string, source: ProviderSource, block?: ProviderBlock): void => {
      const key = providerKey(tree.path, formatProviderReference({ name, alias: block?.alias }));
      const schema = this.#walked.schemas.provider(source)?.configuration;
      const json = present({
        name,
        full_name: formatProviderSource(source),
        alias: block?.alias,
        version_constraint: constraintText(tree.module.requiredProviders.get(name)?.version, block?.version),
        module_address: tree.path === "" ? undefined : tree.path,
        expressions: block && unlessEmpty(this.#expressions.body(block.body, schema)),
      });
      if (!configs.has(key)) configs.set(key, json);
    };
    for (const tree of this.#config.modules.values()) {
      for (const block of tree.module.providers.values())
        add(tree, block.name, sourceOf(tree.module, block.name), block);
    }
    const { root } = this.#config;
    for (const { name, source } of root.module.requiredProviders.values()) add(root, name, source);
    for (const { block, localName, source } of this.#providers.values())
      if (block === undefined) add(root, localName, source);
    return Object.fromEntries(configs);
  }

  #module(tree: ModuleTree): Json {
    const { outputs, resources, variables } = tree.module;
    const table = <Item>(items: ReadonlyMap<string, Item>, write: (item: Item) => Json): Json | undefined =>
      unlessEmpty(Object.fromEntries(Array.from(items, ([name, item]) => [name, write(item)])));
    const rank = ({ address }: Resource): number => MODES.indexOf(address.mode);
    const sorted = [...resources].sort(([a, first], [b, second]) => rank(first) - rank(second) || compareText(a, b));
    return present({
      outputs: table(outputs, (output) => this.#output(output)),
      resources: unlessEmpty(sorted.map(([name, resource]) => this.#resource(tree, name, resource))),
      module_calls: table(tree.children, (child) => this.#call(child)),
      variables: table(variables, (variable) => this.#variable(variable)),
    });
  }

  #output({ value: { expression }, sensitive, ephemeral, deprecated, description, dependsOn }: Output): Json {
    return present({
      sensitive: sensitive || undefined,
      ephemeral: ephemeral || undefined,
      deprecated,
      expression: this.#expressions.expression(expression, sensitive),
      depends_on: namesIn(dependsOn),
      description,
    });
  }

  #resource(tree: ModuleTree, address: string, resource: Resource): Json {
    const { mode, type, name } = resource.address;
    const provider = this.#providers.get(inModule(tree.path, address));
    const schema = provider && schemaOf(this.#walked.schemas, provider.source, resource.address);
    const provisioners = resource.provisioners.map((one) =>
      present({ type: one.type, expressions: unlessEmpty(this.#expressions.body(one.body, undefined)) }),
    );
    return present({
      address,
      mode,
      type,
      name,
      provider_config_key: provider && providerKey(provider.module, provider.localName),
      provisioners: unlessEmpty(provisioners),
      expressions: unlessEmpty(this.#expressions.body(resource.body, schema?.block, type)),
      schema_version: schema?.version ?? 0,
      ...this.#repetition(resource.repetition),
      depends_on: namesIn(resource.dependsOn),
    });
  }

  #call(child: ModuleTree): Json {
    if (child.caller === undefined) return {};
    const { tree, call } = child.caller;
    const textOf = (expression: Expression | undefined): Data | undefined =>
      expression && this.#values.data(evaluateStatically(this.#config, tree, expression).value);
    const isSecret = (name: string): boolean => {
      const variable = child.module.variables.get(name);
      return variable?.sensitive === true || variable?.ephemeral === true || isLikelySecret(name, "");
    };
    const expressions = Array.from(
      call.arguments,
      ([name, { expression }]) => [name, this.#expressions.expression(expression, isSecret(name))] as const,
    );
    return present({
      source: this.#values.showSensitive || !isMasked(call.source.range) ? textOf(call.source) : undefined,
      expressions: unlessEmpty(Object.fromEntries(expressions)),
      ...this.#repetition(call.repetition),
      module: this.#module(child),
      version_constraint: textOf(call.version),
      depends_on: namesIn(call.dependsOn),
    });
  }

  #variable(variable: Variable): Json {
    const { constraint, description, sensitive, ephemeral, deprecated } = variable;
    const isShown = variable.default !== undefined && (this.#values.showSensitive || !(sensitive || ephemeral));
    return present({
      type:
        constraint === undefined || constraint.type.kind === "dynamic"
          ? undefined
          : (typeToJson(constraint.type) as Data),
      default: isShown ? this.#values.data(variable.default) : undefined,
      description,
      required: variable.default === undefined || undefined,
      sensitive: sensitive || undefined,
      ephemeral: ephemeral || undefined,
      deprecated,
    });
  }

  #repetition(repetition: Repetition | undefined): Json {
    if (repetition === undefined || repetition.kind === "enabled") return {};
    return present({
      [`${repetition.kind}_expression`]: unlessEmpty(this.#expressions.expression(repetition.expression)),
    });
  }
}

function providerKey(module: string, localName: string): string {
  return module === "" ? localName : `${module}:${localName}`;
}

function namesIn(dependsOn: readonly Traversal[]): readonly string[] | undefined {
  return unlessEmpty(dependsOn.map(({ range }) => range.text.replace(/\s+/g, "")));
}

function constraintText(...written: readonly (string | undefined)[]): string | undefined {
  const constraints = written.flatMap((text) => (text === undefined ? [] : (parseConstraints(text) ?? [])));
  return constraints.length === 0 ? undefined : formatConstraints(constraints);
}
