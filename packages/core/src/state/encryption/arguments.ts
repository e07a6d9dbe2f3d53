import { error, isError, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Environment } from "@tfwalk/hcl/environment";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import type { Attribute, Traversal } from "@tfwalk/hcl/syntax/ast";
import { valueToData } from "@tfwalk/hcl/values/data";
import { stringType } from "@tfwalk/hcl/values/type";
import { isSequence, objectValue, stringValue, type Value } from "@tfwalk/hcl/values/value";
import type { VariableInputs } from "../../config/inputs/inputs";
import type { Config } from "../../config/model";
import { concealed } from "../../config/secrets";
import { StaticEvaluator } from "../../config/static-scope";
import { failed } from "../../config/variable-value";
import { asPrimitive, unsuitable } from "../../decoding/constants";
import { stepName } from "../../decoding/names";
import type { Component, EncryptionSettings } from "./settings";

/** Ends the attempt to decrypt. It never leaves `decryptState`. */
export class Stop extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.summary);
    this.diagnostic = diagnostic;
  }
}

/**
 * Evaluates the arguments of key providers and methods, which see variables, locals and each other. A key provider
 * stands for its address as text, so that no key is derived unless it is used, and none is ever a value.
 */
export class EncryptionArguments {
  readonly #config: Config;
  readonly #settings: EncryptionSettings;
  readonly #evaluator: StaticEvaluator;

  constructor(config: Config, settings: EncryptionSettings, inputs: VariableInputs, environment: Environment) {
    this.#config = config;
    this.#settings = settings;
    const otherNames = (use: Traversal): Evaluation | undefined => this.#componentName(use);
    this.#evaluator = new StaticEvaluator({ inputs, workspace: config.workspace, environment, otherNames });
  }

  value({ expression }: Attribute): Value {
    const { value, diagnostics } = this.#evaluator.evaluate(this.#config.root, expression);
    const failure = diagnostics.find(isError);
    if (failure === undefined) return value;
    if (failure.code === "no-value-for-required-variable") {
      const detail = `${failure.detail} The state's encryption depends on it, so it cannot stay unknown.`;
      throw new Stop(withCode("no-value-for-encryption", { ...failure, detail }));
    }
    // A passphrase written without quotes is parsed as a name, and most messages quote the name.
    const isSafe = /^(reference-to-undeclared-.*|undefined-.*)$/.test(failure.code ?? "");
    throw new Stop(isSafe ? failure : concealed(failure));
  }

  text(attribute: Attribute): string {
    const value = asPrimitive(this.value(attribute), stringType);
    if (value?.kind === "string") return value.value;
    throw new Stop(unsuitable(attribute.name, stringType, attribute.range));
  }

  /** A list of numbers. */
  bytes(value: Value | undefined, { name, range }: Attribute): Buffer {
    const numbers =
      value !== undefined && isSequence(value) && value.whollyKnown ? value.items.map(valueToData) : undefined;
    if (numbers?.every((item) => typeof item === "number") === true) return Buffer.from(numbers);
    throw new Stop(error("Unsuitable value type", `The value of ${name} must hold a list of bytes.`, range));
  }

  /** The block that `address` names, which is the value of `attribute`. */
  component(kind: "key_provider" | "method", address: string, { name, range }: Attribute): Component {
    const component = address.startsWith(`${kind}.`) ? this.#settings.components.get(address) : undefined;
    if (component !== undefined) return component;
    throw new Stop(undeclared(kind, `The value of ${name} must name a ${kind} block, as in ${kind}.TYPE.NAME.`, range));
  }

  #componentName(use: Traversal): Evaluation | undefined {
    const { name: kind, range } = use;
    if (kind !== "key_provider" && kind !== "method") return undefined;
    const name = stepName(use, 1) ?? "";
    const address = [kind, stepName(use, 0), name].join(".");
    const { components } = this.#settings;
    if (components.has(address))
      return { value: objectValue(new Map([[name, stringValue(address)]])), diagnostics: [] };
    return failed([
      undeclared(kind, `The encryption block has no ${address}.${didYouMean(address, components.keys())}`, range),
    ]);
  }
}

function undeclared(kind: "key_provider" | "method", detail: string, range: Range): Diagnostic {
  const summary =
    kind === "method" ? "Reference to undeclared encryption method" : "Reference to undeclared key provider";
  return error(summary, detail, range);
}
