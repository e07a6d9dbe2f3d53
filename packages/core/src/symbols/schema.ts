import { block, body, conditionSchema } from "../decoding/schema";

export const importSchema = body({ constants: ["source", "version"], required: ["source"] });
export const editionSchema = body({ constants: ["edition"], required: ["edition"] });
export const typedefSchema = body({ names: ["type"], required: ["type"] });

export const parameterSchema = body({
  names: ["type"],
  constants: ["description", "variadic", "allow_null", "allow_unknown"],
  blocks: { validation: block(conditionSchema) },
});

const namedValues = block(body({ others: "template" }));

export const functionSchema = body({
  values: ["return"],
  names: ["type"],
  constants: ["description"],
  blocks: { parameter: block(parameterSchema, "name"), locals: namedValues },
  required: ["return"],
});

export const libraryFileSchema = body({
  blocks: {
    language: block(editionSchema),
    symbols: block(importSchema, "name"),
    typedef: block(typedefSchema, "name"),
    values: namedValues,
    function: block(functionSchema, "name"),
  },
});
