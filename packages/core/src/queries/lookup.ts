import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { AddressBook } from "../graph/address-book";
import type { DependencyGraph } from "../graph/graph";

/** With no vertex, there is an error that says so. */
export interface Found {
  readonly ids: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

const STEP = /\.[^.[\s]+|\[(?:\d+|\*|"(?:[^"\\]|\\.)*")\]/g;

/** Indexes a graph for looking up addresses. `provider::NAME::function` stands for the configurations that supply it. */
export function vertexFinder(graph: DependencyGraph): (address: string) => Found {
  const book = new AddressBook(graph.mapNodes((id, attributes) => ({ ...attributes, id })));
  return (address) => {
    if (address.startsWith("provider::")) return findSuppliers(graph, address);
    const ids = book.find(address).map(({ id }) => id);
    if (ids.length > 0) return { ids, diagnostics: [] };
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

function notFound(detail: string): Found {
  return { ids: [], diagnostics: [error("Unknown address", detail)] };
}
