import { unescape } from "node:querystring";

/** Node's fetch says only "fetch failed", and keeps the reason in `cause`. */
export function reasonOf(error: unknown): string {
  const { message, cause } = error as { message?: string; cause?: { message?: string; code?: string } };
  const reason = [cause?.message, cause?.code, message].find((text) => text !== undefined && text !== "");
  return (reason ?? String(error)).replace(/\.$/, "");
}

/** git and servers may repeat an address, or a part of one, in their own messages. */
export function withoutCredentials(text: string, url: string): string {
  const [, user = "", password = ""] = /^https?:\/\/([^/:]*)(?::([^/]*))?@/i.exec(url) ?? [];
  const secrets = [password, unescape(password), user, unescape(user)].filter((secret) => secret !== "");
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
}
