import { inModule, type ResourceInstanceAddress } from "@tfwalk/core/addresses/instance";
import type { Referenceable } from "@tfwalk/core/addresses/reference";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type { Config } from "@tfwalk/core/config/model";
import { stepName, traversalsIn } from "@tfwalk/core/decoding/names";
import { appendTo } from "@tfwalk/core/lists";
import { scan } from "@tfwalk/core/references/scan";
import type { Body, Expression } from "@tfwalk/hcl/syntax/ast";
import type { Syntax } from "@tfwalk/hcl/syntax/walk";
import { textOf } from "../evaluation/values";
import type { ResourceEntry } from "../symbolic/side";
import { editedLines, type EditedLine } from "./edited-lines";
import type { DiffCause } from "./result";
import type { Difference } from "./values";

/** Past this many edited declarations, the search for a change's causes gives up. */
const MOST_VISITS = 2000;
const MOST_CAUSES = 5;

/** A declaration, with the syntax that gives it its value. */
interface Definition {
  readonly address: string;
  readonly next: readonly { readonly module: string; readonly syntax: Syntax }[];
  /** Set when it is first searched. */
  reads?: readonly Definition[];
  editedBelow?: readonly Definition[];
}

/** Finds the edited lines that a changed value comes from, by following its references back. */
export class Causes {
  readonly #configs: readonly Config[];
  readonly #edits: ReadonlyMap<string, readonly EditedLine[]>;
  readonly #definitions = new Map<string, Definition>();
  readonly #found = new Map<string, readonly EditedLine[]>();

  /** `files` are the changed files that declarations read, by their addresses. */
  constructor(before: Config, after: Config, files: ReadonlyMap<string, readonly string[]>) {
    const edits = editedLines(before, after);
    for (const [address, names] of files)
      for (const file of names) appendTo(edits, address, { file, range: undefined, removed: false, keys: [] });
    this.#configs = [after, before];
    this.#edits = edits;
  }

  /** The edits to one declaration itself. */
  at(address: string): DiffCause[] {
    return chosen(this.#edits.get(address) ?? [], []);
  }

  /** For an instance that is added or removed: its block, or what decides the instances of it and of its modules. */
  ofPresence({ resource, frame, address }: ResourceEntry): DiffCause[] {
    const block = inModule(frame.tree.path, formatResource(resource.address));
    const own = (this.#edits.get(block) ?? []).filter(
      ({ keys: [first] }) => first === undefined || ["count", "for_each", "lifecycle"].includes(first),
    );
    const ofCalls: EditedLine[] = [];
    for (let { tree } = frame; tree.caller !== undefined; tree = tree.caller.tree) {
      ofCalls.push(
        ...(this.#edits.get(tree.path) ?? []),
        ...this.#behind(`${tree.path} count`, tree.caller.tree.path, [tree.caller.call.repetition?.expression]),
      );
    }
    const lines = ofCalls.some(({ keys }) => keys.length === 0)
      ? ofCalls
      : [...own, ...ofCalls, ...this.#behind(`${block} count`, frame.tree.path, [resource.repetition?.expression])];
    return chosen(lines, [keysOf(address)]);
  }

  ofArguments({ resource, frame, address }: ResourceEntry, differences: readonly Difference[]): DiffCause[] {
    const block = inModule(frame.tree.path, formatResource(resource.address));
    return this.ofBody(block, frame.tree.path, resource.body, differences, {
      keys: keysOf(address),
      repetition: resource.repetition?.expression,
    });
  }

  /** `address` is the declaration that holds `body`, in the module `module`. */
  ofBody(
    address: string,
    module: string,
    body: Body,
    differences: readonly Difference[],
    instance: { keys?: readonly string[]; repetition?: Expression | undefined } = {},
  ): DiffCause[] {
    const causes = differences.flatMap(({ path, after }) => {
      const name = String(path[0]);
      const own = (this.#edits.get(address) ?? []).filter(
        ({ keys: [first], range }) => first === name || range === undefined,
      );
      const syntax = syntaxOf(body, name);
      const isRepeated = syntax.some((each) => traversalsIn(each).some((use) => use.name === "each"));
      const lines = [
        ...own,
        ...this.#behind(`${address} ${name}`, module, [...syntax, isRepeated ? instance.repetition : undefined]),
      ];
      return chosen(lines, [instance.keys ?? [], ...path.map((key) => [String(key)]).reverse()], textOf(after));
    });
    return distinctCauses(causes);
  }

  ofExpression(address: string, module: string, expressions: readonly (Expression | undefined)[]): DiffCause[] {
    return chosen([...(this.#edits.get(address) ?? []), ...this.#behind(address, module, expressions)], []);
  }

  /** Whether some syntax may read one of `wanted`, however indirectly. Those are names of arguments, by their block. */
  reaches(module: string, start: readonly Syntax[], wanted: ReadonlyMap<string, ReadonlySet<string>>): boolean {
    const sites = new Set(start.map((syntax) => ({ module, syntax })));
    // A set visits what is added to it on the way.
    for (const site of sites) {
      for (const use of traversalsIn(site.syntax)) {
        const names = wanted.get(inModule(site.module, `${use.name}.${stepName(use, 0) ?? ""}`));
        const attribute = use.steps.slice(1).find((step) => step.kind === "attribute");
        if (names !== undefined && (attribute === undefined || names.has(attribute.name))) return true;
      }
      for (const { next } of this.#readBy([site])) for (const further of next) sites.add(further);
    }
    return false;
  }

  /** The edits to the variables, locals and outputs that some syntax reads, however indirectly. */
  #behind(key: string, module: string, start: readonly (Syntax | undefined)[]): readonly EditedLine[] {
    const known = this.#found.get(key);
    if (known !== undefined) return known;
    const edited = new Set(
      this.#nearestEdited(this.#readBy(start.flatMap((syntax) => (syntax ? [{ module, syntax }] : [])))),
    );
    for (const definition of edited) {
      if (edited.size > MOST_VISITS) break;
      for (const further of this.#editedBelow(definition)) edited.add(further);
    }
    const lines = [...edited].flatMap(({ address }) => this.#edits.get(address) ?? []);
    this.#found.set(key, lines);
    return lines;
  }

  /** Each of these that is edited, and in place of each other, the first edited ones that it leads to. */
  #nearestEdited(definitions: readonly Definition[]): readonly Definition[] {
    const lists = definitions.map((one) => (this.#edits.has(one.address) ? [one] : this.#editedBelow(one)));
    return [...new Set(lists.flat())].slice(0, MOST_VISITS);
  }

  /** Many changes share their ancestry, so each declaration is searched once. A long chain needs no recursion. */
  #editedBelow(start: Definition): readonly Definition[] {
    const stack = start.editedBelow === undefined ? [start] : [];
    for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
      if (top.reads === undefined) {
        top.reads = this.#readBy(top.next);
        // This stands for the answer where a declaration leads back to itself.
        top.editedBelow = [];
        for (const read of top.reads) if (read.reads === undefined && !this.#edits.has(read.address)) stack.push(read);
      } else {
        top.editedBelow = this.#nearestEdited(top.reads);
        stack.pop();
      }
    }
    return start.editedBelow ?? [];
  }

  #readBy(sites: Definition["next"]): Definition[] {
    return sites.flatMap(({ module, syntax }) =>
      scan(syntax).references.flatMap(({ subject }) => this.#definitionsOf(subject, module)),
    );
  }

  #definitionsOf(subject: Referenceable, path: string): Definition[] {
    const tree = this.#configs.map(({ modules }) => modules.get(path)).find((found) => found !== undefined);
    const one = (address: string, module: string, ...all: (Syntax | undefined)[]): Definition[] => {
      const next = all.flatMap((syntax) => (syntax ? [{ module, syntax }] : []));
      const definition = this.#definitions.get(address) ?? { address, next };
      this.#definitions.set(address, definition);
      return [definition];
    };
    switch (subject.kind) {
      case "local":
        return one(
          inModule(path, `local.${subject.name}`),
          path,
          tree?.module.locals.get(subject.name)?.value.expression,
        );
      case "variable": {
        const { call, tree: parent } = tree?.caller ?? {};
        const argument = call?.arguments.get(subject.name);
        const isRepeated = argument !== undefined && traversalsIn(argument).some(({ name }) => name === "each");
        return one(
          inModule(path, `var.${subject.name}`),
          parent?.path ?? "",
          argument,
          isRepeated ? call?.repetition?.expression : undefined,
        );
      }
      case "module":
      case "module-output": {
        const child = tree?.children.get(subject.kind === "module" ? subject.name : subject.module);
        const outputs = [...(child?.module.outputs.values() ?? [])].filter(
          ({ name }) => subject.kind === "module" || name === subject.name,
        );
        return outputs.flatMap(({ name, value: { expression } }) =>
          one(inModule(child?.path ?? "", `output.${name}`), child?.path ?? "", expression),
        );
      }
      case "resource": {
        const name = formatResource(subject.resource);
        return one(inModule(path, name), path, tree?.module.resources.get(name)?.body);
      }
      default:
        return [];
    }
  }
}

/** The argument or the nested blocks of that name. */
export function syntaxOf({ attributes, blocks }: Body, name: string): Syntax[] {
  return [
    ...attributes.filter((each) => each.name === name),
    ...blocks.filter(({ type, labels }) => type === name || labels[0] === name),
  ];
}

function keysOf({ module, resource }: ResourceInstanceAddress): string[] {
  return [...module, resource].flatMap(({ key }) => (typeof key === "string" ? key : []));
}

/** A large value has many edits. Each hint keeps those under one of its keys, if there are any, and so does `text`. */
function chosen(lines: readonly EditedLine[], hints: readonly (readonly string[])[], text?: string): DiffCause[] {
  const best = hints.reduce((kept, hint) => {
    const fitting = kept.filter(({ keys }) => keys.some((key) => hint.includes(key)));
    return fitting.length > 0 ? fitting : kept;
  }, lines);
  const spelling = best.filter(({ range }) => text !== undefined && range?.text === `"${text}"`);
  return distinctCauses(
    (spelling.length > 0 ? spelling : best).map(({ file, range, removed }) => ({ file, range, removed })),
  );
}

export function distinctCauses(causes: readonly DiffCause[]): DiffCause[] {
  const byLine = new Map(
    causes.map((cause) => [`${cause.file}:${cause.range?.start.line ?? ""}:${String(cause.removed)}`, cause]),
  );
  const kept = [...byLine.values()].slice(0, MOST_CAUSES);
  for (const { range } of kept) range?.makeCloneable();
  return kept;
}
