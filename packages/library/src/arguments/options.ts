import type { LoadOptions } from "@tfwalk/core/config/load";
import type { Hooks } from "@tfwalk/core/evaluation/hooks";
import type { PlanOptions } from "@tfwalk/engine/start-walk";
import type { ChangeOptions } from "@tfwalk/repository/tracing/survey";
import type { BuildOptions } from "@tfwalk/transformers/build";
import { callback, flag, isRecord, isText, number, record, shape, text, texts, type Shapes } from "./shape";

export const fileTable = shape(
  'an object that has text or bytes for each path, as in { "main.tf": "..." }',
  (files) =>
    isRecord(files) && Object.values(files).every((file) => file === null || isText(file) || ArrayBuffer.isView(file)),
);

const inputs = shape(
  'an array of { assignment: "NAME=VALUE" } and { file: PATH }',
  (list) => Array.isArray(list) && list.every((item) => isRecord(item) && isText(item.assignment ?? item.file)),
);

export const fileInput = shape(
  "a path, or { filename, text }",
  (file) =>
    isText(file) || (isRecord(file) && isText(file.filename) && (isText(file.text) || ArrayBuffer.isView(file.text))),
);

const HOOKS = ["beforeWalk", "beforeNode", "afterNode", "beforeCall", "afterCall"] satisfies (keyof Hooks)[];

// The object may hold data of its own, so only a function can be a misspelt hook.
const hooks = shape(
  `an object whose functions are among ${HOOKS.join(", ")}`,
  (given) =>
    isRecord(given) &&
    Object.entries(given).every(
      ([name, hook]) => hook === undefined || callback.fits(hook) === HOOKS.some((known) => known === name),
    ),
);

const signal = shape("an AbortSignal", (value) => typeof value === "object" && value !== null && "aborted" in value);

/** Those that hold for any number of root modules. */
export const settingShapes = {
  variables: record,
  inputs,
  env: record,
  workspace: text,
  confine: text,
  limits: record,
};

export const loadShapes: Shapes<LoadOptions> = { directory: text, files: fileTable, ...settingShapes };

export const buildShapes: Shapes<BuildOptions> = {
  transformers: shape("a function, as in (standard) => [...standard, yours]", (value) => callback.fits(value)),
  target: texts,
  exclude: texts,
};

export const changeShapes: Shapes<ChangeOptions> = { files: texts, since: text };

export const planShapes: Shapes<PlanOptions> = {
  ...buildShapes,
  variables: record,
  unknownVariables: flag,
  askVariable: callback,
  state: fileInput,
  planFile: fileInput,
  mock: fileInput,
  replace: texts,
  destroy: flag,
  refresh: flag,
  askProviders: flag,
  schemaFile: text,
  showValues: flag,
  showSensitive: flag,
  providers: record,
  plugins: flag,
  pluginDirectories: texts,
  configurePlugins: flag,
  allowFetch: flag,
  parallelism: number,
  hooks,
  signal,
};
