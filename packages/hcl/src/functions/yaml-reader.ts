import type { Alias, ParsedNode, Scalar, YAMLMap, YAMLSeq } from "yaml";
import { ValueError } from "../diagnostics/failure";
import { needsNewerRelease } from "../releases";
import { convert } from "../values/convert";
import { quote } from "../values/quote";
import { stringType } from "../values/type";
import { isMapping, nullValue, objectValue, tupleValue, type Value } from "../values/value";
import type { CallContext } from "./define";
import { yaml } from "./yaml-lexer";
import { resolveScalar } from "./yaml-scalar";
import { malformedYaml, parseYaml } from "./yaml-syntax";

const STANDARD_TAG = "tag:yaml.org,2002:";

/** An anchor has no value while its own node is being read. */
export type Anchors = Map<string, Value | undefined>;

/** Reads any YAML, through the library. The lines of `text` must end in LF. */
export function readAnyYaml(text: string, context: CallContext, anchors: Anchors = new Map()): Value {
  return new YamlReader(text, context, anchors).read(parseYaml(text, context), false);
}

class YamlReader {
  readonly #text: string;
  readonly #context: CallContext;
  readonly #anchors: Anchors;

  constructor(text: string, context: CallContext, anchors: Anchors) {
    this.#anchors = anchors;
    this.#text = text;
    this.#context = context;
  }

  read(node: ParsedNode | null, inBrackets: boolean): Value {
    if (node === null) return nullValue();
    if (yaml().isAlias(node)) return this.#readAlias(node);
    const { anchor } = node;
    if (anchor !== undefined) {
      if (!/^[\w-]+$/.test(anchor)) this.#fail(node, "an anchor's name takes only letters, digits, _ and -");
      this.#anchors.set(anchor, undefined);
    }
    const value = yaml().isScalar(node) ? this.#readScalar(node, inBrackets) : this.#readCollection(node);
    // Aliases share their value, so it is cheap to build however large it would be to write out.
    this.#context.reserve(value.size);
    if (anchor !== undefined) this.#anchors.set(anchor, value);
    return value;
  }

  #readAlias(alias: Alias.Parsed): Value {
    return (
      this.#anchors.get(alias.source) ?? this.#fail(alias, `no finished node has the anchor ${quote(alias.source)}`)
    );
  }

  #readScalar(node: Scalar.Parsed, inBrackets: boolean): Value {
    const style = node.type === "PLAIN" ? "plain" : node.type?.startsWith("QUOTE") ? "quoted" : "block";
    let text = node.source;
    if (style === "plain" && inBrackets && /^:|\?/.test(text)) {
      this.#fail(node, "inside brackets, text with a ? or a leading : needs quotes");
    }
    if (node.type === "QUOTE_DOUBLE") text = this.#doubleQuoted(node);
    // The library ends a block with a line break even where the file does not.
    if (
      style === "block" &&
      node.range[1] === this.#text.length &&
      /[^\n ]/.test(this.#text.slice(this.#text.lastIndexOf("\n")))
    ) {
      text = text.replace(/\n$/, "");
    }
    try {
      return resolveScalar(text, style, node.tag?.replace(STANDARD_TAG, ""));
    } catch (failure) {
      if (failure instanceof ValueError) this.#fail(node, failure.message);
      throw failure;
    }
  }

  /** OpenTofu knows the escape `\'`, but not `\/` or escaped surrogates. */
  #doubleQuoted(node: Scalar.Parsed): string {
    const written = this.#text.slice(node.range[0], node.range[1]);
    if (!/\\(?:['/]|u[dD]|U0000[dD])/.test(written)) return node.source;
    const source = written.replace(/\\(?:(?:u|U0000)[dD][89a-fA-F]|.)/g, (escape) => {
      if (escape.length > 2) this.#fail(node, "write a character above U+FFFF with \\U, not as a surrogate pair");
      if (escape === "\\/") this.#fail(node, "a / takes no backslash");
      return escape === "\\'" ? "'" : escape;
    });
    return yaml().CST.resolveAsScalar({ type: "double-quoted-scalar", offset: 0, indent: 0, source }).value;
  }

  #readCollection(node: YAMLMap.Parsed | YAMLSeq.Parsed): Value {
    const isMap = yaml().isMap(node);
    if (node.tag !== undefined && node.tag !== STANDARD_TAG + (isMap ? "map" : "seq")) {
      this.#fail(node, `the tag ${quote(node.tag)} is not supported here`);
    }
    return isMap ? this.#readMap(node) : tupleValue(node.items.map((item) => this.read(item, node.flow === true)));
  }

  #readMap({ items, flow = false }: YAMLMap.Parsed): Value {
    const entries = new Map<string, Value>();
    for (const item of items) {
      // OpenTofu takes no alias as a key, and ignores an anchor on one.
      const name = yaml().isScalar(item.key) ? convert(this.#readScalar(item.key, flow), stringType) : undefined;
      if (name?.kind !== "string") this.#fail(item.key, "a key must be a string, a number or a bool, written out");
      // The library would drop it in silence.
      if (item.value === null && item.srcToken?.value !== undefined)
        this.#fail(item.key, "a value needs a : before it");
      const value = this.read(item.value, flow);
      if (name.value !== "<<") entries.set(name.value, value);
      else this.#merge(value, entries, item.key);
    }
    return objectValue(entries);
  }

  /** Unlike in YAML's own rule, a later key always wins. */
  #merge(value: Value, entries: Map<string, Value>, key: ParsedNode): void {
    for (const mapping of value.kind === "tuple" ? value.items : [value]) {
      if (!isMapping(mapping)) this.#fail(key, "<< takes a mapping, or a list of mappings");
      this.#context.spend(mapping.entries.size);
      for (const [name, entry] of mapping.entries) entries.set(name, entry);
    }
    if (value.kind === "tuple") needsNewerRelease("yamlMerges", this.#context);
  }

  #fail(node: ParsedNode, cause: string): never {
    throw malformedYaml(this.#text, node.range[0], cause);
  }
}
