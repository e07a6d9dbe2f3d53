/** The key of an instance in an address, such as `[0]`, `["a.b"]`, or `[*]` for keys that are not known. */
export const INSTANCE_KEY = /\[(?:"(?:\\.|[^"\\])*"|\d+|\*)\]/g;

export function withoutKeys(address: string): string {
  return address.replace(INSTANCE_KEY, "");
}
