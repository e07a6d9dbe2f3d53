import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { formatProviderSource, type ProviderSource } from "../addresses/provider";
import type { ResourceAddress, ResourceMode } from "../addresses/resource";
import type { BlockSchema, ResourceSchema } from "./schema";

/** What is known of one provider's schemas. Each is decoded when it is first asked for. */
export interface ProviderSchema {
  readonly configuration: BlockSchema;
  /** Undefined where the provider has no such type, and also where a saved schema leaves the type out. */
  resource(mode: ResourceMode, type: string): ResourceSchema | undefined;
  /** Every type that the provider has. Undefined where that is not certain. */
  typeNames(mode: ResourceMode): ReadonlySet<string> | undefined;
}

export interface Schemas {
  provider(source: ProviderSource): ProviderSchema | undefined;
}

export const NO_SCHEMAS: Schemas = { provider: () => undefined };

export const MODES: readonly ResourceMode[] = ["managed", "data", "ephemeral"];

type TypeAddress = Pick<ResourceAddress, "mode" | "type">;

export function schemaOf(
  schemas: Schemas,
  source: ProviderSource,
  { mode, type }: TypeAddress,
): ResourceSchema | undefined {
  return schemas.provider(source)?.resource(mode, type);
}

const WORDS = {
  managed: { noun: "resource type", keyword: "resource" },
  data: { noun: "data source", keyword: "data" },
  ephemeral: { noun: "ephemeral resource", keyword: "ephemeral" },
} as const;

/** The error for a type that its provider certainly lacks. */
export function checkTypeExists(
  provider: ProviderSchema | undefined,
  source: ProviderSource,
  { mode, type }: TypeAddress,
  range: Range | undefined,
): Diagnostic | undefined {
  const names = provider?.typeNames(mode);
  if (names === undefined || names.has(type)) return undefined;
  const otherMode = MODES.find((other) => provider?.typeNames(other)?.has(type) === true);
  const advice =
    otherMode === undefined ? didYouMean(type, names) : ` Did you mean ${WORDS[otherMode].keyword} "${type}"?`;
  const { noun } = WORDS[mode];
  return error(`Invalid ${noun}`, `${formatProviderSource(source)} has no ${noun} named ${type}.${advice}`, range);
}
