import type { DiffResult, DiffRootsResult, DiffValue, ItemDiff, ResourceDiff } from "@tfwalk/library/index";
import type { Findings } from "../findings";
import { diagnosticShape, gapShape, json, jsonDocument, jsonList, type Pieces } from "./document";
import { exactJson, valueShape } from "./value";

export function diffDocument(result: DiffResult, findings: Findings): Pieces {
  const lists = Object.entries(listsOf(result)).map(([key, items]) => [key, jsonList(items, exactJson)] as const);
  return jsonDocument({ changed: [json(result.changed)], ...Object.fromEntries(lists) }, findings);
}

export function diffsDocument({ changed, deployments }: DiffRootsResult, findings: Findings): Pieces {
  const write = (each: DiffRootsResult["deployments"][number]): string =>
    exactJson({
      name: each.name,
      root: each.directory,
      var_file: each.variableFile,
      changed: each.changed,
      ...listsOf(each),
      diagnostics: each.diagnostics.map(diagnosticShape),
      gaps: each.gaps.map(gapShape),
    });
  return jsonDocument({ changed: [json(changed)], deployments: jsonList(deployments, write) }, findings);
}

function listsOf({
  resources,
  deferred,
  outputs,
  providers,
  modules,
  settings,
  suggestedMoves,
}: DiffResult): Record<string, readonly object[]> {
  return {
    resources: resources.map(resourceShape),
    deferred: deferred.map(resourceShape),
    outputs: outputs.map(itemShape),
    providers: providers.map(itemShape),
    modules: modules.map(itemShape),
    settings: settings.map(itemShape),
    suggested_moves: suggestedMoves,
  };
}

function resourceShape(resource: ResourceDiff): object {
  const { address, mode, type, change, previousAddress, imported, action } = resource;
  return { address, mode, type, change, previous_address: previousAddress, imported, action, ...itemShape(resource) };
}

function itemShape({ address, change, arguments: differences, because, causes }: ItemDiff): object {
  const sideShape = (value: DiffValue | undefined): object | undefined =>
    value && { ...valueShape(value), expression: value.expression };
  return {
    address,
    change,
    arguments: differences.map(({ path, before, after, certain }) => ({
      path,
      before: sideShape(before),
      after: sideShape(after),
      certain,
    })),
    because,
    causes: causes.map(({ file, range, removed }) => ({ file, range, removed })),
  };
}
