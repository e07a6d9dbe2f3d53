import { assumeFunctions } from "./assume";
import { charsetFunctions } from "./charset";
import { choiceFunctions } from "./choice";
import { conversionFunctions } from "./conversion";
import { cryptoFunctions } from "./crypto";
import { csvFunctions } from "./csv";
import type { HclFunction } from "./define";
import { encodingFunctions } from "./encoding";
import { fileFunctions } from "./file";
import { formatFunctions } from "./format";
import { gzipFunctions } from "./gzip";
import { jsonFunctions } from "./json";
import { lengthFunctions } from "./length";
import { mappingFunctions } from "./mapping";
import { networkFunctions } from "./network";
import { numericFunctions } from "./numeric";
import { regexFunctions } from "./regex";
import { searchFunctions } from "./search";
import { sensitivityFunctions } from "./sensitivity";
import { sequenceFunctions } from "./sequence";
import { setFunctions } from "./set";
import { stringFunctions } from "./string";
import { templateFunctions } from "./template";
import { timeFunctions } from "./time";
import { yamlFunctions } from "./yaml";

export const builtins: ReadonlyMap<string, HclFunction> = new Map<string, HclFunction>(
  [
    assumeFunctions,
    charsetFunctions,
    choiceFunctions,
    conversionFunctions,
    cryptoFunctions,
    csvFunctions,
    encodingFunctions,
    fileFunctions,
    formatFunctions,
    gzipFunctions,
    jsonFunctions,
    lengthFunctions,
    mappingFunctions,
    networkFunctions,
    numericFunctions,
    regexFunctions,
    searchFunctions,
    sensitivityFunctions,
    sequenceFunctions,
    setFunctions,
    stringFunctions,
    templateFunctions,
    timeFunctions,
    yamlFunctions,
  ].flatMap((topic) => Object.entries(topic)),
);
