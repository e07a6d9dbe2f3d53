import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { tfwalk } from "./run-in-process";

const closed = (_: string, part) =>
  part?.required && part.properties ? { ...part, additionalProperties: false } : part;
const schemaOf = (name: string) =>
  JSON.parse(readFileSync(join(__dirname, `../../../../docs/schemas/${name}.json`), "utf8"), closed);

/** What a command prints with --json, once it is known to fit its schema. */
export async function documentOf(command: string, ...args: string[]) {
  const document = JSON.parse((await tfwalk([command, ...args, "--json"])).stdout);
  const ajv = new Ajv({ schemas: ["common", command].map(schemaOf) });
  ajv.validate(`${command}.json`, document);
  expect(ajv.errors).toBeNull();
  return document;
}
