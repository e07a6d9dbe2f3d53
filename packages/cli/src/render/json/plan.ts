import type { OutputReport, PlanResult, ResourceReport, ValueReport } from "@tfwalk/library/index";
import { exitStatus } from "../findings";
import { commonJsonText, escaped, json, jsonDocument, jsonList, jsonTable, jsonText, type Pieces } from "./document";
import { rangeMember } from "./edge";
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
          `{"id":"${escaped(id)}","wave":${wave},"status":"${status}","kind":${commonJsonText(kind)},"address":"${escaped(address)}","module":${commonJsonText(module)}` +
          (bookkeeping ? ',"bookkeeping":true}' : ',"bookkeeping":false}'),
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

// A plan has resources by the hundred thousand, and a template writes them faster than JSON.stringify does.
function resourceJson(report: ResourceReport): string {
  const { address, mode, type, action, name, module, provider, actions, values, before, after } = report;
  return (
    `{"address":${jsonText(address)},"mode":"${mode}","type":${commonJsonText(type)},"action":"${action}"` +
    member("previous_address", report.previousAddress) +
    member("import_id", report.importId) +
    member("changed_arguments", report.changedArguments) +
    `,"name":${jsonText(name)},"module":${jsonText(module)}` +
    member("key", report.key) +
    member("deposed", report.deposed) +
    (provider === undefined ? "" : `,"provider":${commonJsonText(provider)}`) +
    (actions === undefined ? "" : `,"actions":[${actions.map(commonJsonText).join()}]`) +
    member("possible_actions", report.possibleActions) +
    member("reason", report.reason) +
    member("replace_paths", report.replacePaths) +
    rangeMember(report.range) +
    `${valueMember("values", values)}${valueMember("before", before)}${valueMember("after", after)}}`
  );
}

function member(key: string, data: unknown): string {
  if (data === undefined) return "";
  return `,"${key}":${typeof data === "string" ? jsonText(data) : typeof data === "number" ? data : json(data)}`;
}

function valueMember(key: string, value: ValueReport | undefined): string {
  return value === undefined ? "" : `,"${key}":${exactJson(valueShape(value))}`;
}

function outputJson(output: OutputReport): string {
  const { action, before } = output;
  return exactJson(Object.assign(valueShape(output), { action, before: before && valueShape(before) }));
}
