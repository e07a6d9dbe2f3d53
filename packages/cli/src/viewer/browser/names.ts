import { INSTANCE_KEY } from "../instance-keys";
import type { Vertex } from "./graph";

/** The parts of a vertex's label. */
export interface Name {
  /** The instance of the module that it lies in, with its keys. */
  readonly owner: string;
  /** All that follows the owner. */
  readonly local: string;
  /** For a resource its type, for a deployment the folder above it, and otherwise empty. */
  readonly type: string;
  /** All that follows the type. */
  readonly short: string;
}

const OWNER = new RegExp(`^(?:module\\.[^.[]+(?:${INSTANCE_KEY.source})?\\.)*`);
const TYPED_KINDS = new Set(["resource", "data", "ephemeral"]);

export function nameOf({ label, alias, kind, module, bookkeeping, action }: Vertex): Name {
  const prefix = module === "" ? "" : (OWNER.exec(label)?.[0] ?? "");
  const rest = alias || label.slice(prefix.length);
  const local = kind === "module" && !bookkeeping && action === "" ? `${rest} (expand)` : rest;
  const pattern = kind === "deployment" ? /^(.+)\/(.+)$/ : /^((?:data\.|ephemeral\.)?[^.]+)\.(.+)$/;
  const hasType = !bookkeeping && (kind === "deployment" || TYPED_KINDS.has(kind));
  const [, type = "", short = local] = (hasType && pattern.exec(local)) || [];
  return { owner: kind === "module" ? module : prefix.slice(0, -1), local, type, short };
}

/** The last call in a module's address. */
export function moduleName(module: string): string {
  return module.split(".").slice(-2).join(".");
}

/** The kind under which a vertex is counted. The start of a module is a step, and no second module. */
export function kindOf({ kind, bookkeeping, action }: Vertex): string {
  return bookkeeping || (kind === "module" && action === "") ? "order" : kind;
}
