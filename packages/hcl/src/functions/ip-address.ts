import { ValueError } from "../diagnostics/failure";
import { lazy } from "../lazy";
import { quote } from "../values/quote";
import { boundedCache } from "./bounded-cache";

const ipaddr = lazy(() => require("ipaddr.js") as typeof import("ipaddr.js"));

export interface Address {
  readonly width: 32 | 128;
  readonly value: bigint;
}

/** A network: its first address, and how many leading bits all of its addresses share. */
export interface Prefix extends Address {
  readonly length: number;
}

/** The leading 96 bits of `::ffff:a.b.c.d`, which OpenTofu prints and compares as an IPv4 address. */
const MAPPED_IPV4 = 0xffffn;

export function parseAddress(text: string): Address | undefined {
  const width = text.includes(":") ? 128 : 32;
  const value = width === 32 ? parseIpv4(text) : parseIpv6(text);
  return value === undefined ? undefined : { width, value };
}

/** Leading zeros are decimal here, where ipaddr.js reads them as octal. */
function parseIpv4(text: string): bigint | undefined {
  const octets = /^\d+\.\d+\.\d+\.\d+$/.test(text) ? text.split(".").map(Number) : [];
  if (octets.length === 0 || octets.some((octet) => octet > 255)) return undefined;
  return BigInt(octets.reduce((value, octet) => value * 256 + octet));
}

function parseIpv6(text: string): bigint | undefined {
  const tailStart = text.lastIndexOf(":") + 1;
  const tail = parseIpv4(text.slice(tailStart));
  const groups = (tail === undefined ? text : `${text.slice(0, tailStart)}0:0`).replace(/\b0+\B/g, "");
  // `::` must stand for at least one group.
  const isPlain = /^[\da-f:]{2,39}$/i.test(groups) && !(groups.includes("::") && groups.split(/\w+/).length > 8);
  if (!isPlain || !ipaddr().IPv6.isValid(groups)) return undefined;
  const { parts } = ipaddr().IPv6.parse(groups);
  return parts.reduce((value, part) => (value << 16n) | BigInt(part), 0n) | (tail ?? 0n);
}

/** Clears the host bits. */
export function parsePrefix(text: string, argument?: number): Prefix {
  const { prefix } = readPrefix(text);
  if (prefix !== undefined) return prefix;
  throw new ValueError(`${quote(text)} is not a network in CIDR notation, such as "10.0.0.0/16"`, argument);
}

// One network is usually divided among many instances.
const readPrefix = boundedCache((text): { readonly prefix?: Prefix } => {
  const [, written = "", digits] = /^([^/]*)\/(\d+)$/.exec(text) ?? [];
  const address = parseAddress(written);
  const length = Number(digits);
  if (address === undefined || length > address.width) return {};
  const hostBits = BigInt(address.width - length);
  return { prefix: { width: address.width, value: (address.value >> hostBits) << hostBits, length } };
});

export function addressCount({ width, length }: Pick<Prefix, "width" | "length">): bigint {
  return 1n << BigInt(width - length);
}

/** The IPv4 network that an IPv6 one stands for, or else the same network. */
export function unmapped(prefix: Prefix): Prefix {
  if (prefix.value >> 32n !== MAPPED_IPV4) return prefix;
  return { width: 32, value: BigInt.asUintN(32, prefix.value), length: Math.max(prefix.length - 96, 0) };
}

export function formatAddress(address: Address): string {
  const { width, value } = unmapped({ width: address.width, value: address.value, length: address.width });
  if (width === 32) {
    const bits = Number(value);
    return `${bits >>> 24}.${(bits >>> 16) & 255}.${(bits >>> 8) & 255}.${bits & 255}`;
  }
  const parts = Array.from({ length: 8 }, (_, index) => Number(BigInt.asUintN(16, value >> BigInt(112 - 16 * index))));
  return new (ipaddr().IPv6)(parts).toRFC5952String();
}

export function formatPrefix(prefix: Prefix): string {
  return `${formatAddress(prefix)}/${unmapped(prefix).length}`;
}
