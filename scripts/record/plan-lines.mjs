import { isComposite, stringify } from "./exact-json.mjs";
import { byText } from "./reading.mjs";

/** A document of `tofu show -json PLAN` as sorted lines. With `anyOrder`, the items of every list are sorted too. */
export function planLines({ resource_changes: resources = [], output_changes: outputs = {} }, anyOrder) {
  const lines = { actions: [], values: [], outputs: [] };
  const planned = ({ after, after_unknown: unknown, after_sensitive: sensitive }) => {
    const secrets = pathsIn(sensitive)
      .map((path) => path || ".")
      .sort(byText);
    return valueText(after, unknown, anyOrder) + (secrets.length > 0 ? `; sensitive ${secrets.join(" ")}` : "");
  };
  for (const { address, deposed, change, action_reason: reason, previous_address: previous } of resources) {
    const name = deposed === undefined ? address : `${address} (deposed ${deposed})`;
    const forcing = change.replace_paths?.map((path) => path.join(".")).sort(byText);
    const notes = [reason, previous && `from ${previous}`, forcing && `forced by ${forcing.join(" ")}`];
    lines.actions.push([`${name}: ${change.actions}`, ...notes.filter(Boolean)].join("; "));
    if (change.after !== null && !change.actions.includes("no-op")) lines.values.push(`${name} = ${planned(change)}`);
  }
  for (const [name, change] of Object.entries(outputs))
    lines.outputs.push(`${name}: ${change.actions} = ${planned(change)}`);
  for (const list of Object.values(lines)) list.sort(byText);
  return lines;
}

function pathsIn(mask) {
  if (!isComposite(mask)) return mask === true ? [""] : [];
  return Object.entries(mask).flatMap(([key, part]) => pathsIn(part).map((path) => `.${key}${path}`));
}

function valueText(value = null, unknown, anyOrder) {
  if (unknown === true) return "(unknown)";
  if (!isComposite(value)) return stringify(value);
  const [parts, masks] = [value, unknown || {}].map((each) => new Map(Object.entries(each)));
  const partText = (key) => valueText(parts.get(key), masks.get(key), anyOrder);
  if (Array.isArray(value)) {
    const items = [...parts.keys()].map(partText);
    return `[${(anyOrder ? items.sort(byText) : items).join(", ")}]`;
  }
  const keys = [...new Set([...parts.keys(), ...masks.keys()])].sort(byText);
  return `{${keys.map((key) => `${stringify(key)}: ${partText(key)}`).join(", ")}}`;
}
