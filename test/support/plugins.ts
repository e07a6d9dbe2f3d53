import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cliPath, temporaryFolder } from "./cli";

/** A copy of a fixture, in which `tfwalk/provider` is that of the build under test. */
export function copyOfFixture(name: string): string {
  const folder = temporaryFolder();
  cpSync(join(__dirname, "../../fixtures", name), folder, { recursive: true });
  mkdirSync(join(folder, "node_modules/tfwalk"), { recursive: true });
  const entry = JSON.stringify(join(dirname(cliPath), "provider.js"));
  writeFileSync(join(folder, "node_modules/tfwalk/provider.js"), `module.exports = require(${entry});`);
  return folder;
}

export function requiring(name: string, source: string, version = ">= 0.0.1"): string {
  return `terraform {\n  required_providers {\n    ${name} = { source = "${source}", version = "${version}" }\n  }\n}\n`;
}
