import { isUtf8 } from "node:buffer";
import { ValueError } from "../diagnostics/failure";
import type { CallContext } from "./define";

/** Keeps a byte-order mark. `what` names the bytes, as the subject of a sentence. */
export function utf8Text(bytes: Buffer, what: string, advice = ""): string {
  if (!isUtf8(bytes)) throw new ValueError(`${what} is not UTF-8 text${advice}`);
  return bytes.toString();
}

/** For the functions that let OpenTofu put any bytes in a string, which tfwalk's strings cannot hold. */
export function looseText(bytes: Buffer, name: string, context: CallContext): string {
  if (!isUtf8(bytes)) {
    const detail =
      "The result is not UTF-8. OpenTofu keeps its bytes, and tfwalk puts U+FFFD in place of the bad ones.";
    context.reportGap({ kind: "inexact-function", subject: `${name}()`, detail });
  }
  return bytes.toString();
}

/** `Buffer.from` alone would skip what it does not understand. */
export function base64Bytes(text: string, argument?: number): Buffer {
  const joined = text.replace(/[\r\n]/g, "");
  if (joined.length % 4 !== 0 || /[^A-Za-z0-9+/]/.test(joined.replace(/==?$/, ""))) {
    throw new ValueError("the text is not Base64 with padding and the standard alphabet", argument);
  }
  return Buffer.from(joined, "base64");
}
