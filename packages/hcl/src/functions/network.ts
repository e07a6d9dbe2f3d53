import { ValueError } from "../diagnostics/failure";
import { needsNewerRelease } from "../releases";
import { magnitude } from "../values/big-float";
import { isInteger, toBigInt, type Numeric } from "../values/number";
import { boolType, listType, numberType, stringType } from "../values/type";
import { listValue, stringValue } from "../values/value";
import { wholeNumber } from "./arguments";
import { defineFunction, parameter, type HclFunction } from "./define";
import {
  addressCount,
  formatAddress,
  formatPrefix,
  parseAddress,
  parsePrefix,
  unmapped,
  type Prefix,
} from "./ip-address";

const PREFIX = parameter("prefix", stringType);

function integerOf(number: Numeric): bigint {
  if (!isInteger(number)) throw new ValueError("a whole number is required");
  return toBigInt(number);
}

function extendedLength({ length, width }: Prefix, newBits: number, argument?: number): number {
  if (length + newBits >= 0 && length + newBits <= width) return length + newBits;
  throw new ValueError(`a /${length} cannot be extended by ${newBits} bits in an address of ${width} bits`, argument);
}

const cidrhost = defineFunction({
  description: "Gives the address of a numbered host in a network. A negative number counts from the end.",
  parameters: [PREFIX, parameter("hostnum", numberType)],
  returns: stringType,
  run(text, number) {
    const host = integerOf(number);
    const prefix = parsePrefix(text);
    const count = addressCount(prefix);
    if (host >= count || host < -count) throw new ValueError(`a /${prefix.length} has no host number ${host}`);
    return formatAddress({ width: prefix.width, value: prefix.value + (host < 0n ? count + host : host) });
  },
});

const cidrnetmask = defineFunction({
  description: "Gives the mask of an IPv4 network, in dotted form.",
  parameters: [PREFIX],
  returns: stringType,
  run(text) {
    const prefix = parsePrefix(text);
    if (unmapped(prefix).width !== 32) throw new ValueError("only an IPv4 network has a netmask");
    return formatAddress({ width: prefix.width, value: (1n << BigInt(prefix.width)) - addressCount(prefix) });
  },
});

const cidrsubnet = defineFunction({
  description: "Gives a numbered subnet of a network.",
  parameters: [PREFIX, parameter("newbits", numberType), parameter("netnum", numberType)],
  returns: stringType,
  run(text, bits, number) {
    const newBits = wholeNumber(bits);
    const subnet = integerOf(number);
    const prefix = parsePrefix(text);
    const { width } = prefix;
    const length = extendedLength(prefix, newBits);
    // OpenTofu lets a negative number through, and so do these sums, to the same odd address.
    const value = magnitude(prefix.value | (subnet << BigInt(width - length)));
    if ((newBits >= 0 && magnitude(subnet) >> BigInt(newBits) > 0n) || value >> BigInt(width) > 0n) {
      throw new ValueError(`${newBits} new bits cannot hold the subnet number ${subnet}`);
    }
    return formatPrefix({ width, value, length });
  },
});

const cidrsubnets = defineFunction({
  description: "Gives consecutive subnets of a network, one for each number of new bits.",
  parameters: [PREFIX],
  variadic: parameter("newbits", numberType),
  returns: listType(stringType),
  run(text, extensions, context) {
    const prefix = parsePrefix(text, 0);
    const { width } = prefix;
    let free = prefix.value;
    const subnets = extensions.map((bits, index) => {
      const argument = index + 1;
      const newBits = wholeNumber(bits, argument);
      if (newBits < 1) throw new ValueError("it must be at least 1", argument);
      const length = extendedLength(prefix, newBits, argument);
      if (newBits > 32) needsNewerRelease("longSubnet", context);
      const count = addressCount({ width, length });
      const value = ((free + count - 1n) / count) * count;
      free = value + count;
      if (value === 0n)
        throw new ValueError("OpenTofu cannot divide a network that starts at address 0; use cidrsubnet", argument);
      if (free > prefix.value + addressCount(prefix)) {
        throw new ValueError(`${formatPrefix(prefix)} has no room left for a /${length}`, argument);
      }
      return stringValue(formatPrefix({ width, value, length }));
    });
    return listValue(stringType, subnets);
  },
});

const cidrcontains = defineFunction({
  description: "Tells whether a network holds an address, or the whole of another network.",
  parameters: [parameter("containing_prefix", stringType), parameter("contained_ip_or_prefix", stringType)],
  returns: boolType,
  mayReturnNull: true,
  run(outerText, innerText) {
    const outer = unmapped(parsePrefix(outerText));
    const address = parseAddress(innerText);
    const inner = unmapped(address === undefined ? parsePrefix(innerText) : { ...address, length: address.width });
    if (outer.width !== inner.width) throw new ValueError("one argument is IPv4 and the other is IPv6");
    return inner.value >= outer.value && inner.value + addressCount(inner) <= outer.value + addressCount(outer);
  },
});

export const networkFunctions: Readonly<Record<string, HclFunction>> = {
  cidrcontains,
  cidrhost,
  cidrnetmask,
  cidrsubnet,
  cidrsubnets,
};
