import { join } from "node:path";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { identityOfFile, readCachedBytes, writeCachedBytes } from "../../cached-bytes";
import { userCache } from "../../fetch/cache";
import type { PluginConnection } from "../client/connection";
import { methods } from "../wire/messages";
import { problemFromWire } from "../wire/problems";
import { StatusError } from "../wire/transport";
import { PluginSchema } from "./plugin-schema";

/** A smaller schema takes its plugin less time to build than the plugin takes to start. */
const REMEMBERED_SIZE = 2 ** 20;

/**
 * A cloud provider takes seconds to build its schema, so that is kept for as long as its executable is untouched. As in
 * OpenTofu, only a plugin that says that it works without the request is spared it. Rejects with a Refusal.
 */
export async function readSchema(
  connection: PluginConnection,
  executable: string,
  env: NodeJS.ProcessEnv,
): Promise<PluginSchema> {
  const failure = (why: string): Refusal =>
    new Refusal("Provider plugin failed", `The plugin ${connection.name} gave no schema: ${why}`);
  const decode = (bytes: Uint8Array): PluginSchema =>
    new PluginSchema(methods.getProviderSchema.response.decode(bytes));
  const identity = await identityOfFile(executable).catch(() => undefined);
  const entry = identity && join(userCache(env), "tfwalk", "plugin-schemas", "v1", identity);
  const cached = entry === undefined ? undefined : await readCachedBytes(entry);
  if (cached !== undefined) return decode(cached);

  const { bytes, schema } = await connection
    .request(methods.getEncodedSchema, {}, (encoded) => ({ bytes: encoded, schema: decode(encoded) }))
    .catch((error: unknown) => {
      throw error instanceof StatusError ? failure(error.message) : error;
    });
  const { diagnostics, capabilities } = schema.response;
  const rejection = diagnostics.map(problemFromWire).find(({ severity }) => severity === "error");
  if (rejection !== undefined) throw failure(`${rejection.summary}. ${rejection.detail}`);
  if (entry !== undefined && capabilities.isSchemaOptional && bytes.length >= REMEMBERED_SIZE)
    await writeCachedBytes(entry, bytes);
  return schema;
}
