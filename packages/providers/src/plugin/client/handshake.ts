import type { NetConnectOpts } from "node:net";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Protocol } from "../wire/messages";

export interface Handshake {
  readonly protocol: Protocol;
  readonly address: NetConnectOpts;
}

/** Reads the line that a plugin starts with, such as `1|6|unix|/tmp/socket|grpc|`. */
export function parseHandshake(line: string): Handshake {
  const [, version, network, address = "", transport] = /^1\|(\d+)\|(unix|tcp)\|([^|]+)\|(\w+)/.exec(line) ?? [];
  if (version === undefined) throw new ValueError(`it printed ${JSON.stringify(line.slice(0, 200))} for a handshake`);
  const protocol = Number(version);
  if ((protocol !== 5 && protocol !== 6) || transport !== "grpc") {
    throw new ValueError(`it speaks protocol ${version}, and tfwalk speaks 5 and 6 over gRPC`);
  }
  if (network === "unix") return { protocol, address: { path: address } };
  const port = /^127\.0\.0\.1:(\d{1,5})$/.exec(address)?.[1];
  if (port === undefined) throw new ValueError("it listens on an address that is not this machine's");
  return { protocol, address: { host: "127.0.0.1", port: Number(port) } };
}
