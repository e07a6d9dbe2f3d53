import { withoutKeys } from "@tfwalk/core/addresses/contains";
import { formatInstance } from "@tfwalk/core/addresses/instance";
import { parseInstanceAddress } from "@tfwalk/core/addresses/parse-instance";
import type { Config as Model, ModuleTree } from "@tfwalk/core/config/model";
import type { InstanceScope } from "@tfwalk/core/evaluation/instance-scope";
import { Console } from "@tfwalk/core/walk/console";
import { startWalk } from "@tfwalk/engine/start-walk";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { checkLooseExpression } from "@tfwalk/transformers/checks/loose-expression";
import type { Evaluator, EvaluatorOptions } from "./evaluator";

const LISTED_INSTANCES = 5;

export async function startEvaluator(model: Model, options: EvaluatorOptions): Promise<Evaluator> {
  const place = placeOf(model, options.module ?? "");
  const unusable = (diagnostics: readonly Diagnostic[]): Evaluator => ({
    usable: false,
    diagnostics: cloneable(diagnostics),
    gaps: model.gaps,
    evaluate: () => Promise.resolve({ value: undefined, diagnostics, gaps: [] }),
    explain: () => Promise.resolve({ value: undefined, sources: [], diagnostics, gaps: [] }),
    completions: () => [],
    close: () => Promise.resolve(),
  });
  if (hasErrors(model.diagnostics)) return unusable(model.diagnostics);
  if ("severity" in place) return unusable([...model.diagnostics, place]);

  const { walk, built, offers, ...started } = await startWalk(model, options, { trees: [place.tree], startAll: false });
  const diagnostics = [...started.diagnostics, ...(walk?.diagnostics() ?? [])];
  if (walk === undefined || built === undefined) {
    await started.close();
    return unusable(diagnostics);
  }
  const isWhole = walk.hasRun && !walk.parts.cancellation.isStopped();
  const scopes = walk.parts.scopes.realOf(place.tree);
  const scope = scopes.find(({ instance }) => instance.address === place.address);
  if (!isWhole || scope === undefined) {
    await started.close();
    return unusable(isWhole ? [...diagnostics, noSuchInstance(place.address, scopes)] : diagnostics);
  }

  const console = new Console(walk, scope, {
    config: model,
    variables: options.variables,
    tracker: built.tracker,
    offers,
    showSensitive: options.showSensitive === true,
    check: (expression) => checkLooseExpression(expression, place.tree),
  });
  return {
    usable: true,
    diagnostics: cloneable(diagnostics),
    gaps: cloneable([...started.gaps, ...walk.parts.notes.gaps()]),
    evaluate: (text: unknown) =>
      typeof text === "string"
        ? console.evaluate(text).then(cloneable)
        : Promise.reject(new TypeError("evaluate() takes the text of an expression.")),
    explain: (text: unknown) =>
      typeof text === "string"
        ? console.explain(text).then(cloneable)
        : Promise.reject(new TypeError("explain() takes the text of an expression.")),
    completions: (prefix) => console.names().filter((name) => name.startsWith(prefix)),
    close: () => started.close(),
  };
}

function placeOf(model: Model, written: string): { readonly tree: ModuleTree; readonly address: string } | Diagnostic {
  if (written === "") return { tree: model.root, address: "" };
  const address = parseInstanceAddress(written);
  if (address === undefined || address.resource !== undefined) {
    return error(
      "Invalid module address",
      `${written} is not a module instance, such as module.app or module.app[0].module.db.`,
    );
  }
  const path = formatInstance(withoutKeys(address));
  const tree = model.modules.get(path);
  if (tree === undefined)
    return error("No such module", `This configuration has no ${path}.${didYouMean(path, model.modules.keys())}`);
  if (tree.opaque !== undefined)
    return error("Module not available", `${path} ${tree.opaque}, so there is nothing to look inside.`);
  return { tree, address: formatInstance(address) };
}

function noSuchInstance(address: string, scopes: readonly InstanceScope[]): Diagnostic {
  const listed = scopes.slice(0, LISTED_INSTANCES).map(({ instance }) => instance.address);
  const advice =
    scopes.length === 0
      ? "That module has no instance that the walk could evaluate."
      : `Choose one of ${listed.join(", ")}${scopes.length > listed.length ? `, or ${scopes.length - listed.length} more` : ""}.`;
  return error("No such module instance", `There is no ${address}. ${advice}`);
}
