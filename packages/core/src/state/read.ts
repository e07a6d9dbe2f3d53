import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { parseJson, type JsonNode, type JsonObject } from "@tfwalk/hcl/syntax/json";
import { valueToData } from "@tfwalk/hcl/values/data";
import { valueFromJson } from "@tfwalk/hcl/values/json";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { typeFromJson } from "@tfwalk/hcl/values/type-json";
import type { Value } from "@tfwalk/hcl/values/value";
import { formatDeclaration, type InstanceKey, type ModuleStep } from "../addresses/instance";
import { parseInstanceAddress } from "../addresses/parse-instance";
import { impliedSource } from "../addresses/provider";
import { parseStoredProvider, type StoredProvider } from "../addresses/stored-provider";
import type { Limits } from "../limits";
import { digitsOf, isTrue, itemsOf, Malformed, member, textOf } from "./json-fields";
import type { Path } from "./paths";
import type { State, StoredInstance } from "./state";

const PULL = "`tofu state pull`";

/** Reads a version 4 state. No diagnostic shows a line of it, since any line may hold a secret. */
export function readState(source: SourceFile, limits: Limits): State | Diagnostic {
  const result = source.text.trim() === "" ? emptyFile(source) : parseState(source, limits);
  return "severity" in result ? { ...result, hideSource: true } : result;
}

function parseState(source: SourceFile, limits: Limits): State | Diagnostic {
  const { node, diagnostics } = parseJson(source, limits);
  if (node === undefined) return notJson(source, diagnostics[0]);
  const problem = whyUnusable(node, source.filename);
  if (problem !== undefined) return problem;
  try {
    const instances = Object.freeze(itemsOf(member(node, "resources")).flatMap(readResource));
    return { instances, outputs: readOutputs(node) };
  } catch (thrown) {
    if (thrown instanceof Refusal) return thrown.at(node.range);
    if (!(thrown instanceof ValueError)) throw thrown;
    const detail = `${source.filename} is damaged: ${thrown.message}. Fetch it again with ${PULL}.`;
    return error("Invalid state file", detail, thrown instanceof Malformed ? thrown.range : node.range);
  }
}

function emptyFile({ filename }: SourceFile): Diagnostic {
  const detail = `${filename} is empty. If nothing is applied yet, give no state; otherwise fetch it again with ${PULL}.`;
  return error("Empty state file", detail);
}

function notJson({ filename, text }: SourceFile, first: Diagnostic | undefined): Diagnostic {
  if (first?.uncatchable === true) return first;
  const isCutShort = text.trimStart().startsWith("{") && /^(unclosed|missing-value)/.test(first?.code ?? "");
  const endsMidway = text.trimStart().startsWith("{") && !text.trimEnd().endsWith("}");
  if (isCutShort || endsMidway) {
    const detail = `${filename} is truncated: it ends in the middle of its JSON. Use its backup, or fetch it again with ${PULL}.`;
    return error("Truncated state file", detail, first?.range);
  }
  const detail = `${filename} is not valid JSON (${first?.summary ?? "no value"}). Give the output of ${PULL}.`;
  return error("Invalid state file", detail, first?.range);
}

function whyUnusable(root: JsonNode, filename: string): Diagnostic | undefined {
  const fail = (summary: string, detail: string): Diagnostic => error(summary, `${filename} ${detail}`, root.range);
  if (member(root, "encrypted_data") !== undefined || member(root, "encryption_version") !== undefined) {
    return fail(
      "Encrypted state file",
      `is encrypted in a form that tfwalk cannot read. Let OpenTofu decrypt it: ${PULL}.`,
    );
  }
  if (member(root, "backend") !== undefined && member(root, "resources") === undefined) {
    return fail("Invalid state file", `holds only the settings of a backend. Fetch the state itself: ${PULL}.`);
  }
  const version = member(root, "version");
  if (version?.kind !== "number") {
    const what = member(root, "format_version") === undefined ? "has no version" : "is the output of `tofu show -json`";
    return fail("Invalid state file", `${what}, so it is not a state. Give the output of ${PULL}.`);
  }
  if (version.digits === "4") return undefined;
  const advice = Number(version.digits) < 4 ? `OpenTofu upgrades it as it reads: ${PULL}.` : "Upgrade tfwalk.";
  return fail(
    "Unsupported state file format",
    `has format version ${version.digits}, and tfwalk reads version 4. ${advice}`,
  );
}

function readResource(resource: JsonNode): StoredInstance[] {
  const [mode, type, name] = ["mode", "type", "name"].map((key) => textOf(member(resource, key)));
  if (mode === "ephemeral") return [];
  if ((mode !== "managed" && mode !== "data") || type === undefined || name === undefined) {
    throw new Malformed("a resource lacks its mode, type or name", resource);
  }
  const module = readModule(member(resource, "module"));
  const provider = readProvider(resource) ?? impliedProvider(type);
  // Freezing each object here keeps immer from walking through all its attributes to do so.
  return itemsOf(member(resource, "instances")).map((instance): StoredInstance =>
    Object.freeze<StoredInstance>({
      address: { module, resource: { mode, type, name, key: readKey(member(instance, "index_key")) } },
      deposed: textOf(member(instance, "deposed")),
      provider: readProvider(instance) ?? provider,
      attributes: readAttributes(instance),
      schemaVersion: Number(digitsOf(member(instance, "schema_version")) ?? 0),
      private: textOf(member(instance, "private")),
      sensitivePaths: itemsOf(member(instance, "sensitive_attributes")).map(readPath),
      tainted: textOf(member(instance, "status")) === "tainted",
      createBeforeDestroy: isTrue(member(instance, "create_before_destroy")),
      skipDestroy: isTrue(member(instance, "skip_destroy")),
      dependencies: itemsOf(member(instance, "dependencies")).map(readDependency),
    }),
  );
}

function readProvider(owner: JsonNode): StoredProvider | undefined {
  const node = member(owner, "provider");
  const provider = node && parseStoredProvider(textOf(node) ?? "");
  if (node !== undefined && provider === undefined) throw new Malformed("a provider address is malformed", node);
  return provider;
}

function impliedProvider(type: string): StoredProvider {
  return { module: "", source: impliedSource(type.split("_", 1).join()), alias: undefined, key: undefined };
}

/** An older state has the keys of module instances in these, and OpenTofu drops them. */
export function readDependency(node: JsonNode): string {
  const text = textOf(node);
  const address = text?.includes("[") === true ? parseInstanceAddress(text) : undefined;
  if (text === undefined) throw new Malformed("a dependency is not an address", node);
  return address === undefined ? text : formatDeclaration(address);
}

function readModule(node: JsonNode | undefined): readonly ModuleStep[] {
  if (node === undefined || textOf(node) === "") return [];
  const address = parseInstanceAddress(textOf(node) ?? "");
  if (address === undefined || address.resource !== undefined)
    throw new Malformed("a module address is malformed", node);
  return address.module;
}

function readKey(node: JsonNode | undefined): InstanceKey {
  if (node === undefined || node.kind === "string") return node?.value;
  if (node.kind === "number" && /^\d{1,15}$/.test(node.digits)) return Number(node.digits);
  throw new Malformed("an index_key is neither a string nor a whole number", node);
}

/** The flat attributes of an instance that was last written by Terraform 0.11 cannot be read without a schema. */
function readAttributes(instance: JsonNode): JsonObject {
  const attributes = member(instance, "attributes") ?? { kind: "object", members: [], range: instance.range };
  if (attributes.kind !== "object") throw new Malformed("the attributes of an instance are not an object", attributes);
  return attributes;
}

function readPath(path: JsonNode): Path {
  return itemsOf(path).map((step) => {
    const given = member(step, "value");
    const key = given?.kind === "object" ? member(given, "value") : given;
    return key?.kind === "number" ? key.digits : (textOf(key) ?? "");
  });
}

function readOutputs(root: JsonNode): ReadonlyMap<string, Value> {
  const outputs = member(root, "outputs");
  if (outputs === undefined) return new Map();
  if (outputs.kind !== "object") throw new Malformed("its outputs are not an object", outputs);
  return new Map(outputs.members.map(({ key, value }) => [key.value, readOutput(value)]));
}

function readOutput(output: JsonNode): Value {
  const type = member(output, "type");
  const value = valueFromJson(
    member(output, "value") ?? { kind: "null", range: output.range },
    type && typeFromJson(valueToData(valueFromJson(type))),
  );
  return withMarks(value, isTrue(member(output, "sensitive")) ? SENSITIVE : NO_MARKS);
}
