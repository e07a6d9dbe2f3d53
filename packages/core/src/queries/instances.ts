import type { VertexAttributes } from "../graph/graph";

export interface Named extends VertexAttributes {
  readonly id: string;
}

const NAME = /([^.[\s]+)(\[(?:\d+|\*|"(?:[^"\\]|\\.)*")\])?/g;

/** Whether `address` is that of the vertex's declaration, with any keys and no attribute. */
export function namesWhole(address: string, vertex: Named): boolean {
  return [...keysOf(address).keys()].at(-1) === [...keysOf(vertex.address).keys()].at(-1);
}

/** Keeps the `vertices` that the keys of `address` select. A vertex that all instances share fits any key. */
export function selectedByKeys(address: string, vertices: readonly Named[], all: readonly Named[]): readonly Named[] {
  const asked = [...keysOf(address)].filter(([, key]) => key !== "" && key !== "[*]");
  let selected = vertices;
  let steps = all.filter(({ action }) => action !== undefined);
  for (const [name, key] of asked) {
    const keyOf = (vertex: Named): string | undefined => keysOf(vertex.address).get(name);
    // A module's outputs are shared, so only the steps inside it show which keys it has.
    const inside = steps.filter((step) => keyOf(step) !== undefined);
    steps = inside.filter((step) => keyOf(step) === key);
    if (inside.length > 0 && steps.length === 0) return [];
    selected = selected.filter((vertex) => isShared(vertex) || (keyOf(vertex) ?? key) === key);
  }
  // A module's `(close)` waits for the other instances too.
  return selected.length < vertices.length ? selected.filter(({ bookkeeping }) => !bookkeeping) : selected;
}

/** An instance stands for the step that makes or changes it, and for its destroy only where it has no such step. */
export function mainSteps(vertices: readonly Named[]): readonly Named[] {
  const steps = new Set(vertices.filter(({ action }) => action !== undefined).map(({ id }) => id));
  return vertices.filter(({ id, address, action }) => action === undefined || id === address || !steps.has(address));
}

/** In an apply, a resource's `(expand)` is bookkeeping, and stands for no instance. */
function isShared({ id, resourceType, bookkeeping }: Named): boolean {
  return resourceType === undefined || (!bookkeeping && id.endsWith(" (expand)"));
}

/** The key after each name of an address, or "" where it has none, by the keyless address up to that name. */
function keysOf(address: string): ReadonlyMap<string, string> {
  const keys = new Map<string, string>();
  let path = "";
  for (const [, name = "", key = ""] of address.matchAll(NAME)) {
    if (name === "resource" && /^(\.module\.[^.]+)*$/.test(path)) continue;
    path += `.${name}`;
    keys.set(path, key);
  }
  return keys;
}
