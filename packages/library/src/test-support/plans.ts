import { load } from "../api/load";
import { plan } from "../api/plan";

export const configOf = (source, limits = {}) =>
  load({ files: typeof source === "string" ? { "main.tf": source } : source, env: {}, limits });

/** Plans some files, or one text as main.tf, with no plugin. */
export const planOf = async (source, { limits, ...options } = {}) =>
  plan(await configOf(source, limits), { plugins: false, ...options });

/** A state with one object for each address, such as `module.a.aws_vpc.main[0]`. */
export function stateOf(objects, outputs = {}) {
  const resources = new Map();
  for (const [address, instance] of Object.entries(objects)) {
    const [, module, data, type, name, key] = /^(?:(module\..+?)\.)??(data\.)?(\w+)\.(\w+)(?:\[(.+)\])?$/.exec(address);
    const source = type.startsWith("terraform_")
      ? "terraform.io/builtin/terraform"
      : `registry.opentofu.org/hashicorp/${type.split("_")[0]}`;
    const block = { module, mode: data ? "data" : "managed", type, name, provider: `provider["${source}"]` };
    const resource = resources.get(JSON.stringify(block)) ?? { ...block, instances: [] };
    resource.instances.push({ index_key: key && JSON.parse(key), schema_version: 0, ...instance });
    resources.set(JSON.stringify(block), resource);
  }
  const state = { version: 4, terraform_version: "1.11.5", serial: 1, lineage: "test", outputs };
  return { filename: "state.json", text: JSON.stringify({ ...state, resources: [...resources.values()] }) };
}

/** A stored `terraform_data` whose `triggers_replace` is the given text, if any. */
export const storedData = (trigger = undefined, more = {}) => ({
  attributes: {
    id: "stored",
    input: null,
    output: null,
    triggers_replace: trigger === undefined ? null : { value: trigger, type: "string" },
  },
  ...more,
});

export const actionsOf = ({ resources }) => resources.map(({ address, action }) => `${address}: ${action}`);
export const gapsOf = ({ gaps }) => gaps.map(({ kind, subject }) => `${kind}: ${subject}`);
export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
