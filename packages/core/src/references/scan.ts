import { NONE } from "@tfwalk/hcl/compact";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Body, CallExpression, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import { functionNamed } from "../addresses/function";
import type { InstanceKey } from "../addresses/instance";
import { literalKey } from "../addresses/parse-instance";
import type { Reference, Referenceable } from "../addresses/reference";
import { subjectOf } from "../addresses/subject";
import { expressionsOf, type HeldSyntax } from "../config/expressions";
import type { Declaration, ModuleTree } from "../config/model";
import { perObject } from "../per-object";

/** A piece of syntax that a node evaluates, and the module whose names it uses. */
export interface Site {
  readonly syntax: Expression | Body | Attribute | Block;
  readonly tree: ModuleTree;
  /** The meta-argument that holds it, such as `depends_on`; `foreign` for what only another tool knows. */
  readonly via?: string | undefined;
}

export interface WrittenReference extends Reference {
  readonly range: Range;
  /** The step that follows the subject directly. */
  readonly followedBy: "attribute" | "index" | undefined;
  /** The literal key that follows a resource, as in `a.b[0]`. */
  readonly key: InstanceKey;
}

/** All that some syntax takes from outside itself. */
export interface Uses {
  readonly references: readonly WrittenReference[];
  readonly malformed: readonly Diagnostic[];
  readonly fileCalls: readonly FileCall[];
}

/** A call to a built-in function whose first argument is a path. */
export interface FileCall {
  /** Without `core::`. */
  readonly name: string;
  readonly call: CallExpression;
  /** The path of the module where it is written, where that is not the node's own. */
  readonly module?: string | undefined;
}

const NO_USES: Uses = { references: NONE, malformed: NONE, fileCalls: NONE };

/** The calls of one module share its syntax, which is therefore not scanned again for each. */
const scanned = new WeakMap<Site["syntax"], Uses>();
const walkedOnce = perObject(walkedIn);

/** The sites of the vertex that stands for `declaration`, which is written in `tree`. */
export function sitesIn(tree: ModuleTree, declaration: Declaration): Site[] {
  const held = tree.isRepeat ? walkedOnce(declaration) : walkedIn(declaration);
  return held.map(({ syntax, via }) => ({ syntax, tree, via }));
}

function walkedIn(declaration: Declaration): readonly HeldSyntax[] {
  return expressionsOf(declaration).filter(({ use }) => use === "walk");
}

export function usesAt(sites: readonly Site[], own: ModuleTree): Uses {
  if (sites.length <= 1) return sites[0] === undefined ? NO_USES : usesAtSite(sites[0], own);
  const all = sites.map((site) => usesAtSite(site, own)).filter((uses) => uses !== NO_USES);
  if (all.length <= 1) return all[0] ?? NO_USES;
  return {
    references: all.flatMap((uses) => uses.references),
    malformed: all.flatMap((uses) => uses.malformed),
    fileCalls: all.flatMap((uses) => uses.fileCalls),
  };
}

function usesAtSite({ syntax, tree, via }: Site, own: ModuleTree): Uses {
  const uses = usesIn(syntax, tree, via);
  return tree === own || uses === NO_USES ? uses : writtenIn(tree.path, uses);
}

/** For syntax that is written in `tree`. */
export function usesIn(syntax: Site["syntax"], { isRepeat }: ModuleTree, via?: string): Uses {
  if (!isRepeat) return scan(syntax, via);
  let uses = scanned.get(syntax);
  if (uses === undefined) scanned.set(syntax, (uses = scan(syntax, via)));
  return uses;
}

function writtenIn(module: string, { references, malformed, fileCalls }: Uses): Uses {
  return {
    references: references.map(({ subject, range, via, followedBy, key }) => ({
      subject,
      range,
      module,
      via,
      followedBy,
      key,
    })),
    malformed,
    fileCalls: fileCalls.length === 0 ? NONE : fileCalls.map(({ name, call }) => ({ name, call, module })),
  };
}

export function scan(syntax: Site["syntax"], via?: string): Uses {
  const collector = new UseCollector(via);
  visitUses(syntax, collector);
  return collector.finish();
}

class UseCollector {
  private readonly via: string | undefined;
  private readonly references: WrittenReference[] = [];
  private malformed: Diagnostic[] | undefined = undefined;
  private fileCalls: FileCall[] | undefined = undefined;

  constructor(via: string | undefined) {
    this.via = via;
  }

  traversal(traversal: Traversal): void {
    const meaning = subjectOf(traversal);
    if (meaning.kind === "declared") {
      const next = traversal.steps[meaning.consumed];
      const key = meaning.subject.kind === "resource" && next?.kind === "index" ? literalKey(next.key) : undefined;
      this.add(meaning.subject, traversal.range, next?.kind, key);
    } else if (meaning.kind === "malformed" && this.via !== "foreign") {
      (this.malformed ??= []).push(meaning.diagnostic);
    }
  }

  call(call: CallExpression): void {
    const parsed = functionNamed(call.name);
    if (parsed?.kind !== "core") this.namespacedCall(call.name, call.range);
    else if (parsed.name.startsWith("file") || parsed.name === "templatefile") {
      (this.fileCalls ??= []).push({ name: parsed.name, call });
    }
  }

  namespacedCall(name: string, range: Range): void {
    const parsed = functionNamed(name);
    if (parsed !== undefined && parsed.kind !== "core")
      this.add({ kind: "function", function: parsed }, range, undefined);
  }

  finish(): Uses {
    if (this.references.length === 0 && this.malformed === undefined && this.fileCalls === undefined) return NO_USES;
    return {
      references: this.references,
      malformed: this.malformed ?? NONE,
      fileCalls: this.fileCalls ?? NONE,
    };
  }

  private add(
    subject: Referenceable,
    range: Range,
    followedBy: WrittenReference["followedBy"],
    key?: InstanceKey,
  ): void {
    this.references.push({ subject, range, module: undefined, via: this.via, followedBy, key });
  }
}
