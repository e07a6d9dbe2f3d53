import { join } from "node:path";
import { affectedRoots, diff, load } from "@tfwalk/library/index";
import { repository, type Edits } from "./git";

export const block = (header: string, ...lines: string[]) => `${header} {\n${lines.join("\n")}\n}\n`;
export const output = (name: string, value: string) => `output "${name}" { value = ${value} }\n`;
export const variable = (name: string, ...lines: string[]) => block(`variable "${name}"`, ...lines);
export const thing = (name: string, ...lines: string[]) => block(`resource "terraform_data" "${name}"`, ...lines);
export const aws = (name: string, ...lines: string[]) => block(`resource "aws_x" "${name}"`, ...lines);
export const backend = (type: string, ...lines: string[]) => block("terraform", block(`backend "${type}"`, ...lines));
export const remoteState = (name: string, type: string, config: string, ...lines: string[]) =>
  block(`data "terraform_remote_state" "${name}"`, `backend = "${type}"`, `config = ${config}`, ...lines);

/** Commits `files`, makes `edits`, and asks which deployments under `directory` are affected. */
export async function affectedBy(files: Edits, edits: Edits, { directory = "", ...options } = {}) {
  const { folder, edit } = repository(files);
  edit(edits);
  const result = await affectedRoots(join(folder, directory), { since: "main", env: {}, ...options });
  return { ...result, folder, names: result.deployments.map(({ name }) => name) };
}

/** Text alone is that of main.tf. */
export type Files = string | Record<string, string>;

/** Compares two configurations in memory. */
export async function between(before: Files, after: Files, options = {}) {
  const [against, config] = await Promise.all(
    [before, after].map((files) => load({ files: typeof files === "string" ? { "main.tf": files } : files, env: {} })),
  );
  return diff(config, { against, ...options });
}
