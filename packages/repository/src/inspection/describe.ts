import { isSecret } from "@tfwalk/core/config/secrets";
import { filenameOf } from "@tfwalk/core/files/source";
import { valueToJson } from "@tfwalk/hcl/values/json";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Opened } from "../deployments/deployment";
import { textOf } from "../evaluation/values";

/** One thing that is planned and applied, with what a job needs to run it. */
export interface Deployment {
  /** As tfwalk.hcl declares it, or else `directory`, with `./` before it where a declared one has that name. */
  readonly name: string;
  /** Its folder, relative to the one that was searched. */
  readonly directory: string;
  /** It is a Terragrunt unit. */
  readonly terragrunt: boolean;
  // The rest is what tfwalk.hcl declares. Paths are relative to the deployment's own folder.
  readonly workspace: string | undefined;
  readonly variableFiles: readonly string[];
  /** Each as the text that `-var NAME=TEXT` takes. Those that are marked sensitive or ephemeral are left out. */
  readonly variables: Readonly<Record<string, string>>;
  readonly backendFiles: readonly string[];
  /** Each as the text that `-backend-config NAME=TEXT` takes. Credentials are left out. */
  readonly backendConfig: Readonly<Record<string, string>>;
}

/** The names of a backend's settings that may hold one. */
export const CREDENTIAL =
  /secret|token|password|access_key|encryption_key|customer_key|credentials|conn_str|http_auth|headers/;

export function describeDeployment({ id, checkout, config, declaration, terragrunt }: Opened): Deployment {
  const fromRoot = (paths: readonly string[] = []): string[] => paths.map((path) => filenameOf(id.path, path));
  const { variables } = config.root.module;
  return {
    name: id.name,
    directory: checkout.nameOf(id.path),
    terragrunt: terragrunt !== undefined,
    workspace: declaration?.workspace,
    variableFiles: fromRoot(declaration?.variableFiles),
    // A name such as `db_password` is only a guess, and a job that lacked the value could plan with a default.
    variables: asFlags(declaration?.variables, (name) => {
      const variable = variables.get(name);
      return variable !== undefined && !isSecret(variable);
    }),
    backendFiles: fromRoot(declaration?.backendFiles),
    backendConfig: asFlags(declaration?.backendValues, (name) => !CREDENTIAL.test(name)),
  };
}

function asFlags(
  values: ReadonlyMap<string, Value> | undefined,
  mayShow: (name: string) => boolean,
): Record<string, string> {
  const shown = [...(values ?? [])].filter(
    ([name, value]) => mayShow(name) && value.kind !== "null" && (value.deepMarks & SECRET) === 0,
  );
  // JSON is an expression too, once nothing in its strings looks like a template.
  const asText = (value: Value): string => textOf(value) ?? valueToJson(value).replace(/([$%])\{/g, "$1$1{");
  return Object.fromEntries(shown.map(([name, value]) => [name, asText(value)]));
}
