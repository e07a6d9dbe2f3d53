import {
  bytes,
  field,
  flag,
  forward,
  integer,
  message,
  optional,
  repeated,
  text,
  type Codec,
  type Decoded,
  type Message,
} from "./protobuf";

// Only the fields that tfwalk uses. Their numbers are the same in protocols 5 and 6, unless a name ends in one.

const dynamicValue = message({ msgpack: field(1, bytes), json: field(2, bytes) });

export const attributePath = message({
  steps: repeated(1, message({ attribute: optional(1, text), key: optional(2, text), index: optional(3, integer) })),
});

export const diagnostic = message({
  severity: field(1, integer),
  summary: field(2, text),
  detail: field(3, text),
  path: optional(4, attributePath),
});

export const parameter = message({
  name: field(1, text),
  type: field(2, text),
  allowNull: field(3, flag),
  allowUnknown: field(4, flag),
  description: field(5, text),
});

export const signature = message({
  parameters: repeated(1, parameter),
  variadic: optional(2, parameter),
  returns: field(3, message({ type: field(1, text) })),
  summary: field(4, text),
  description: field(5, text),
  deprecation: field(7, text),
});

export interface Attribute {
  name: string;
  type: string;
  description: string;
  required: boolean;
  optional: boolean;
  computed: boolean;
  sensitive: boolean;
  deprecated: boolean;
  writeOnly5: boolean;
  writeOnly6: boolean;
  /** Only protocol 6 has it, in place of `type`. */
  nested: { attributes: Attribute[]; nesting: number } | undefined;
}

const attribute: Message<Attribute> = message({
  name: field(1, text),
  type: field(2, text),
  description: field(3, text),
  required: field(4, flag),
  optional: field(5, flag),
  computed: field(6, flag),
  sensitive: field(7, flag),
  deprecated: field(9, flag),
  writeOnly5: field(10, flag),
  writeOnly6: field(11, flag),
  nested: optional(
    10,
    message({
      attributes: repeated(
        1,
        forward(() => attribute),
      ),
      nesting: field(3, integer),
    }),
  ),
});

export interface Block {
  attributes: Attribute[];
  blocks: { name: string; block: Block; nesting: number; minItems: number; maxItems: number }[];
}

const block: Message<Block> = message({
  attributes: repeated(2, attribute),
  blocks: repeated(
    3,
    message({
      name: field(1, text),
      block: field(
        2,
        forward(() => block),
      ),
      nesting: field(3, integer),
      minItems: field(4, integer),
      maxItems: field(5, integer),
    }),
  ),
});

export const schema = message({ version: field(1, integer), block: field(2, block) });
const empty = message({});
const undecoded: Message<Uint8Array> = { ...bytes, decode: (encoded) => encoded, encode: (encoded) => encoded };

function entry<T>(value: Codec<T>): Message<{ key: string; value: T }> {
  return message<{ key: string; value: T }>({ key: field(1, text), value: field(2, value) });
}

const providerSchema = {
  provider: field(1, schema),
  diagnostics: repeated(4, diagnostic),
  functions: repeated(7, entry(signature)),
};

export type Protocol = 5 | 6;

export interface Method<Request, Response> {
  readonly paths: Readonly<Record<Protocol, string>>;
  readonly request: Message<Request>;
  readonly response: Message<Response>;
}

function method<Request, Response>(
  [name6, name5 = name6]: readonly [string, string?],
  request: Message<Request>,
  response: Message<Response>,
): Method<Request, Response> {
  return { paths: { 5: `/tfplugin5.Provider/${name5}`, 6: `/tfplugin6.Provider/${name6}` }, request, response };
}

const SCHEMA_NAMES = ["GetProviderSchema", "GetSchema"] as const;
const SHUTDOWN_PATH = "/plugin.GRPCController/Shutdown";
const typeAndConfig = { type: field(1, text), config: field(2, dynamicValue) };
const capabilities = message({ allowsWriteOnly: field(2, flag) });
const verdict = message({ diagnostics: repeated(1, diagnostic) });
const rawState = message({ json: field(1, text) });

/** No method that refreshes, imports, opens or applies is declared, so none can be called. */
export const methods = {
  /** As a client reads it. The schemas of types take megabytes, so each stays encoded until it is needed. */
  getProviderSchema: method(
    SCHEMA_NAMES,
    empty,
    message({
      ...providerSchema,
      managed: repeated(2, entry(bytes)),
      data: repeated(3, entry(bytes)),
      meta: optional(5, bytes),
      capabilities: field(6, message({ isSchemaOptional: field(2, flag) })),
      ephemeral: repeated(8, entry(bytes)),
    }),
  ),
  getEncodedSchema: method(SCHEMA_NAMES, empty, undecoded),
  getMetadata: method(["GetMetadata"], empty, message({ functions: repeated(5, message({ name: field(1, text) })) })),
  getWholeSchema: method(SCHEMA_NAMES, empty, message({ ...providerSchema, dataSources: repeated(3, entry(schema)) })),
  getIdentitySchemas: method(["GetResourceIdentitySchemas"], empty, empty),
  getFunctions: method(
    ["GetFunctions"],
    empty,
    message({ functions: repeated(1, entry(signature)), diagnostics: repeated(2, diagnostic) }),
  ),
  callFunction: method(
    ["CallFunction"],
    message({ name: field(1, text), args: repeated(2, dynamicValue) }),
    message({
      result: field(1, dynamicValue),
      error: optional(2, message({ text: field(1, text), argument: optional(2, integer) })),
    }),
  ),
  validateProvider: method(
    ["ValidateProviderConfig", "PrepareProviderConfig"],
    message({ config: field(1, dynamicValue) }),
    message({ diagnostics: repeated(2, diagnostic) }),
  ),
  configureProvider: method(
    ["ConfigureProvider", "Configure"],
    message({ coreVersion: field(1, text), config: field(2, dynamicValue), capabilities: optional(3, capabilities) }),
    verdict,
  ),
  validateResource: method(
    ["ValidateResourceConfig", "ValidateResourceTypeConfig"],
    message({ ...typeAndConfig, capabilities: optional(3, capabilities) }),
    verdict,
  ),
  validateData: method(["ValidateDataResourceConfig", "ValidateDataSourceConfig"], message(typeAndConfig), verdict),
  validateEphemeral: method(["ValidateEphemeralResourceConfig"], message(typeAndConfig), verdict),
  upgradeState: method(
    ["UpgradeResourceState"],
    message({ type: field(1, text), version: field(2, integer), state: field(3, rawState) }),
    message({ state: optional(1, dynamicValue), diagnostics: repeated(2, diagnostic) }),
  ),
  moveState: method(
    ["MoveResourceState"],
    message({
      sourceProvider: field(1, text),
      sourceType: field(2, text),
      version: field(3, integer),
      state: field(4, rawState),
      type: field(5, text),
      private: field(6, bytes),
    }),
    message({ state: optional(1, dynamicValue), diagnostics: repeated(2, diagnostic), private: field(3, bytes) }),
  ),
  planChange: method(
    ["PlanResourceChange"],
    message({
      type: field(1, text),
      prior: field(2, dynamicValue),
      proposed: field(3, dynamicValue),
      config: field(4, dynamicValue),
      private: field(5, bytes),
      meta: optional(6, dynamicValue),
      capabilities: optional(7, capabilities),
    }),
    message({
      state: optional(1, dynamicValue),
      requiresReplace: repeated(2, attributePath),
      private: field(3, bytes),
      diagnostics: repeated(4, diagnostic),
      legacyTypeSystem: field(5, flag),
    }),
  ),
  readData: method(
    ["ReadDataSource"],
    message({ ...typeAndConfig, meta: optional(3, dynamicValue), capabilities: optional(4, capabilities) }),
    message({ state: optional(1, dynamicValue), diagnostics: repeated(2, diagnostic) }),
  ),
  stop: method(["StopProvider", "Stop"], empty, empty),
  shutdown: { paths: { 5: SHUTDOWN_PATH, 6: SHUTDOWN_PATH }, request: empty, response: empty },
};

export type DynamicValue = Decoded<typeof dynamicValue>;
