import { isSame, type ValueTree } from "./value-tree";

/**
 * Says of the hidden parts of an attribute whether they stay as they are. Nobody can compare them, but a report names
 * each attribute that changes. Where something else in one changes too, its secrets may or may not.
 */
export function withSecretsCompared(before: ValueTree | undefined, after: ValueTree, isChanged: boolean): ValueTree {
  const kept = withFate(after, "kept");
  if (!isChanged) return kept;
  return secretsIn(after) === 1 && isSame(before, kept) ? after : withFate(after, "unsure");
}

function secretsIn(tree: ValueTree): number {
  const parts = tree.kind === "list" ? tree.items : tree.kind === "object" ? [...tree.entries.values()] : [];
  return parts.reduce((sum, part) => sum + secretsIn(part), tree.kind === "hidden" ? 1 : 0);
}

function withFate(tree: ValueTree, fate: "kept" | "unsure"): ValueTree {
  if (tree.kind === "list") return { ...tree, items: tree.items.map((item) => withFate(item, fate)) };
  if (tree.kind === "object")
    return { ...tree, entries: new Map([...tree.entries].map(([key, part]) => [key, withFate(part, fate)])) };
  return tree.kind === "hidden" && tree.fate === undefined ? { ...tree, fate } : tree;
}
