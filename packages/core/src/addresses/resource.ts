export type ResourceMode = "managed" | "data" | "ephemeral";

export interface ResourceAddress {
  readonly mode: ResourceMode;
  readonly type: string;
  readonly name: string;
}

export function formatResource({ mode, type, name }: ResourceAddress): string {
  return mode === "managed" ? `${type}.${name}` : `${mode}.${type}.${name}`;
}
