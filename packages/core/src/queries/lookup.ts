import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { AddressBook, withoutRootPrefix } from "../graph/address-book";
import type { DependencyGraph } from "../graph/graph";
import { mainSteps, namesWhole, selectedByKeys, type Named } from "./instances";

/** With no vertex, there is an error that says so. */
export interface Found {
  readonly ids: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

const STEP = /\.[^.[\s]+|\[(?:\d+|\*|"(?:[^"\\]|\\.)*")\]/g;

/** Indexes a graph for looking up addresses. `provider::NAME::function` stands for the configurations that supply it. */
export function vertexFinder(graph: DependencyGraph): (address: string) => Found {
  const all = graph.mapNodes((id, attributes): Named => ({ ...attributes, id }));
  const book = new AddressBook(all);
  return (address) => {
    if (address.startsWith("provider::")) return findSuppliers(graph, address);
    const name = withoutRootPrefix(address);
    const named = book.find(name);
    if (named.length === 1 && named[0]?.id === name) return { ids: [name], diagnostics: [] };
    const plain = name.replace(/ \(destroy\)$/, "");
    if (plain === name && named.length > 0) return found(name, mainSteps(selectedByKeys(name, named, all)), named);
    const whole = plain === name ? [] : all.filter((vertex) => namesWhole(plain, vertex));
    if (whole.length > 0) {
      const inside = [...new Set([...whole, ...book.find(plain)])];
      const destroys = inside.filter(({ action }) => action === "destroy");
      return found(name, selectedByKeys(plain, destroys, all), inside);
    }
    const unused = /(^|\.)provider[.[]/.test(address) ? " A provider that nothing uses has no vertex." : "";
    const advice =
      book.suggest(address) || unused || " Write an address such as output.id, module.net or aws_vpc.main.";
    return notFound(`The graph has nothing named "${address}".${advice}`);
  };
}

/** The address without the attributes and indexes at its end that `find` passes over. An instance's key stays. */
export function withoutPart(address: string, find: (address: string) => Found, graph: DependencyGraph): string {
  const { ids } = find(address);
  const hasInstances = ids.some(
    (id) => graph.getNodeAttribute(id, "resourceType") !== undefined || graph.getNodeAttribute(id, "kind") === "module",
  );
  const isSame = (other: string): boolean => find(other).ids.join("\n") === ids.join("\n");
  let whole = address;
  for (const { 0: step, index } of [...address.matchAll(STEP)].reverse()) {
    if (!isSame(address.slice(0, index))) break;
    if (step.startsWith(".") || !hasInstances) whole = address.slice(0, index);
  }
  return whole;
}

function findSuppliers(graph: DependencyGraph, name: string): Found {
  const called = new Set<string>();
  const suppliers = new Set<string>();
  graph.forEachEdge((_key, { reasons }, _from, to) => {
    for (const reason of reasons) {
      if (reason.function !== undefined) called.add(reason.function);
      if (reason.function === name) suppliers.add(to);
    }
  });
  if (suppliers.size > 0) return { ids: [...suppliers], diagnostics: [] };
  return notFound(`Nothing in the graph calls ${name}.${didYouMean(name, called)}`);
}

/** Fails where the graph has the declaration, but none of its `candidates` was selected. */
function found(name: string, selected: readonly Named[], candidates: readonly Named[]): Found {
  if (selected.length > 0) return { ids: selected.map(({ id }) => id), diagnostics: [] };
  const example = candidates.find(({ resourceType, bookkeeping }) => resourceType !== undefined && !bookkeeping);
  const advice = example === undefined ? "Check the keys, or leave them out." : `It has ${example.id}, for example.`;
  return notFound(`The graph has no step for ${name}. An instance that does not change has none. ${advice}`);
}

function notFound(detail: string): Found {
  return { ids: [], diagnostics: [error("Unknown address", detail)] };
}
