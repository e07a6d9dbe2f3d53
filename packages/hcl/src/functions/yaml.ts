import { dynamicType, stringType } from "../values/type";
import { defineFunction, parameter, type HclFunction } from "./define";
import { readYaml } from "./yaml-everyday";
import { writeYaml } from "./yaml-writer";

const yamldecode = defineFunction({
  description: "Reads one YAML document as a value.",
  parameters: [parameter("text", stringType)],
  returns: dynamicType,
  mayReturnNull: true,
  run: readYaml,
});

const yamlencode = defineFunction({
  description: "Writes a value as YAML.",
  parameters: [parameter("value", dynamicType, { null: true })],
  returns: stringType,
  mayReturnNull: true,
  run: (value, context) =>
    writeYaml(value, (size) => {
      context.reserve(size);
    }),
});

export const yamlFunctions: Readonly<Record<string, HclFunction>> = { yamldecode, yamlencode };
