import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { AddressBook } from "../graph/address-book";
import type { DependencyGraph } from "../graph/graph";

/** With no vertex, there is an error that says so. */
export interface Found {
  readonly ids: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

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
