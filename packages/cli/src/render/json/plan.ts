import type { OutputReport, PlanResult, ResourceReport } from "@tfwalk/library/index";
import { exitStatus } from "../findings";
import { commonJsonText, json, jsonDocument, jsonList, jsonTable, jsonText, type Pieces } from "./document";
import { functionList } from "./functions";
import { exactJson, valueShape } from "./value";

export function planDocument(result: PlanResult): Pieces {
  // `--strict` can fail a walk that was complete.
  const status = result.status === "complete" && exitStatus(result) === 1 ? "failed" : result.status;
  return jsonDocument(
    {
      status: [json(status)],
      steps: jsonList(
        result.steps,
        ({ id, wave, status, kind, address, module, bookkeeping }) =>
          `{"id":${jsonText(id)},"wave":${wave},"status":"${status}","kind":${commonJsonText(kind)},` +
          `"address":${jsonText(address)},"module":${jsonText(module)},"bookkeeping":${bookkeeping}}`,
      ),
      functions: functionList(result.functions),
      resources: jsonList(result.resources, resourceJson),
      providers: jsonList(result.providers, ({ values, ...provider }) =>
        exactJson({ ...provider, values: values && valueShape(values) }),
      ),
      apply_order: jsonList(result.applyOrder, ({ downUntil, ...step }) => json({ ...step, down_until: downUntil })),
      ways_out: jsonList(result.waysOut, json),
      checks: jsonList(result.checks, ({ address, kind, status, message, range }) =>
        json({ address, kind, status, message, range }),
      ),
      outputs: jsonTable(result.outputs, outputJson),
      removed_outputs: jsonTable(result.removedOutputs, (value) => exactJson(valueShape(value))),
    },
    result,
  );
}

function resourceJson({ address, mode, type, action, values, ...more }: ResourceReport): string {
  // Only a value can hold a number that JSON.stringify would round.
  return ((values ?? more.before ?? more.after) === undefined ? json : exactJson)({
    address,
    mode,
    type,
    action,
    previous_address: more.previousAddress,
    import_id: more.importId,
    changed_arguments: more.changedArguments,
    name: more.name,
    module: more.module,
    key: more.key,
    deposed: more.deposed,
    provider: more.provider,
    actions: more.actions,
    possible_actions: more.possibleActions,
    reason: more.reason,
    replace_paths: more.replacePaths,
    range: more.range,
    values: values && valueShape(values),
    before: more.before && valueShape(more.before),
    after: more.after && valueShape(more.after),
  });
}

function outputJson(output: OutputReport): string {
  const { action, before } = output;
  return exactJson({ ...valueShape(output), action, before: before && valueShape(before) });
}
