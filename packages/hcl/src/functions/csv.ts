import { ValueError } from "../diagnostics/failure";
import { lazy } from "../lazy";
import { quote } from "../values/quote";
import { compareText, normalise } from "../values/text";
import { dynamicType, objectType, stringType } from "../values/type";
import { listValue, objectValue, stringValue } from "../values/value";
import { defineFunction, parameter, type CallContext, type HclFunction } from "./define";
import { payForParts } from "./parse-cost";

const csvParse = lazy(() => require("csv-parse/sync") as typeof import("csv-parse/sync"));

function parseRows(text: string, context: CallContext): string[][] {
  const { parse, CsvError } = csvParse();
  payForParts(text, ",\n", context);
  try {
    return parse(text.replace(/\r(\n|$)/g, "$1"), {
      record_delimiter: "\n",
      skip_empty_lines: true,
    });
  } catch (failure) {
    throw failure instanceof CsvError ? new ValueError(`the CSV is malformed. ${failure.message}`) : failure;
  }
}

const csvdecode = defineFunction({
  description: "Reads CSV as a list of objects, named by its first line.",
  parameters: [parameter("text", stringType)],
  returns: dynamicType,
  run(text, context) {
    const [header, ...rows] = parseRows(text, context);
    if (header === undefined) throw new ValueError("the CSV needs a first line that names its columns");
    const columns = header.map((name, index) => ({ name: normalise(name), index }));
    columns.sort((a, b) => compareText(a.name, b.name));
    const repeated = columns.find(({ name }, at) => name === columns[at + 1]?.name);
    if (repeated !== undefined) throw new ValueError(`two columns are named ${quote(repeated.name)}`);
    return listValue(
      objectType(new Map(columns.map(({ name }) => [name, stringType]))),
      rows.map((row) => objectValue(new Map(columns.map(({ name, index }) => [name, stringValue(row[index] ?? "")])))),
    );
  },
});

export const csvFunctions: Readonly<Record<string, HclFunction>> = { csvdecode };
