import { formatInstance } from "@tfwalk/core/addresses/instance";
import type { Config } from "@tfwalk/core/config/model";
import { appendTo } from "@tfwalk/core/lists";
import { targetOf } from "@tfwalk/core/mocks/targets";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import { keyText } from "./placeholders";

/** One attribute that keeps instances from being listed. */
export interface MockStub {
  /** The resource, data source or module call, without keys. */
  readonly target: string;
  readonly block: "override_data" | "override_resource" | "override_module";
  readonly attribute: string;
  /** A made-up value, as HCL. Undefined where none was found that the configuration takes. */
  readonly value: string | undefined;
  /** The resources and module calls whose instances depend on it. */
  readonly blocks: readonly string[];
}

/** An unknown that blocks instances, and that no stub can give. */
export interface Unmockable {
  /** Such as "var.zones, which is not set". */
  readonly cause: string;
  readonly blocks: readonly string[];
}

const NAMES_SHOWN = 2;
const RESOURCE_NOTE = "OpenTofu may not know this either until the resource exists, and then it refuses to plan.";
const HEADER =
  "# These values are made up. Replace them with real ones, since the instances that a plan lists follow from them.";

/** A mock file that the user has, which the stubs are added to. */
export class BaseFile {
  readonly #text: string;
  /** For each target that has a block, the offset just inside the braces of its values. */
  readonly #openings = new Map<string, number>();

  constructor(text: string, { limits }: Config) {
    this.#text = text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
    for (const { body } of parseFile(new SourceFile("", this.#text), limits).body.blocks) {
      const argument = (...names: string[]): Expression | undefined =>
        body.attributes.find(({ name }) => names.includes(name))?.expression;
      const [written, values] = [argument("target"), argument("values", "outputs")];
      const target = written && targetOf(written);
      if (target !== undefined && values?.kind === "object")
        this.#openings.set(formatInstance(target), values.range.startOffset + 1);
    }
  }

  canExtend(target: string): boolean {
    return this.#openings.has(target);
  }

  /** `stubs` are in the order to print them in. One block holds all those of a target, since a second is an error. */
  withStubs(stubs: readonly MockStub[], unmockable: readonly Unmockable[] = []): string {
    const byTarget = new Map<string, MockStub[]>();
    for (const stub of stubs) appendTo(byTarget, stub.target, stub);
    let text = this.#text;
    for (const [target, offset] of [...this.#openings].sort(([, left], [, right]) => right - left)) {
      const added = byTarget.get(target)?.flatMap(stubLines);
      const rest = text.slice(offset);
      if (added !== undefined)
        text = `${text.slice(0, offset)}\n${added.join("\n")}${rest.startsWith("\n") ? "" : "\n   "}${rest}`;
    }
    const paragraphs = [
      text.trimEnd(),
      stubs.length > 0 && !text.includes(HEADER) ? HEADER : "",
      ...Array.from(byTarget, ([target, group]) => (this.canExtend(target) ? "" : blockText(target, group))),
      ...unmockable.map(
        ({ cause, blocks }) => `${comment(`No stub can give ${cause}.`)}\n${comment(`It blocks ${listed(blocks)}.`)}`,
      ),
    ];
    return paragraphs.flatMap((paragraph) => (paragraph === "" ? [] : `${paragraph}\n`)).join("\n");
  }
}

function blockText(target: string, stubs: readonly MockStub[]): string {
  const block = stubs[0]?.block ?? "override_data";
  const argument = block === "override_module" ? "outputs" : "values";
  const lines = [`${block} {`, `  target = ${target}`, `  ${argument} = {`, ...stubs.flatMap(stubLines), "  }", "}"];
  if (block === "override_resource") lines.unshift(comment(RESOURCE_NOTE));
  // Even an empty block would hide what other blocks and a state give.
  return (stubs.some(({ value }) => value !== undefined) ? lines : lines.map(comment)).join("\n");
}

function stubLines({ attribute, value, blocks }: MockStub): string[] {
  const line =
    value === undefined
      ? comment(`${keyText(attribute)} = (no made-up value fits, so write the real one)`)
      : `${keyText(attribute)} = ${value}`;
  return [`    ${comment(`${value === undefined ? "" : "Made up. "}It blocks ${listed(blocks)}.`)}`, `    ${line}`];
}

function listed(names: readonly string[]): string {
  const more = names.length - NAMES_SHOWN;
  return more > 1 ? `${names.slice(0, NAMES_SHOWN).join(", ")} and ${more} more` : names.join(", ");
}

function comment(text: string): string {
  return `# ${text.replace(/\p{Cc}/gu, " ")}`;
}
