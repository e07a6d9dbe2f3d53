// What users wrote and stored with release 0.1.0 must keep working. Never edit its fixture to make this pass.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, installPacked, project, shell, SLOW } from "../support/pack";

jest.setTimeout(SLOW);

const fixture = join(checkout, "fixtures/release-0.1.0");
let folder: string;

beforeAll(async () => {
  await installPacked();
  folder = project();
  cpSync(fixture, folder, { recursive: true });
});

test("a program that uses the whole API compiles and runs", async () => {
  const compile = 'tsc --ignoreConfig --strict --module node16 --target es2022 --typeRoots "$1" --types node';
  const result = await shell(`${compile} program.mts; node program.mjs`, folder, join(checkout, "node_modules/@types"));
  expect(result).toEqual({ status: 0, output: "It all works.\n" });
});

test("its snapshot file still matches", async () => {
  expect(await shell("tfwalk snapshot infra", folder)).toEqual({
    status: 0,
    output: expect.stringContaining("matches"),
  });
});

/** The path and JSON type of each part of a document, whatever its place in a list. */
function shapeOf(value: unknown, path = ""): string[] {
  if (typeof value !== "object" || value === null) return [`${path}: ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, part]) =>
    shapeOf(part, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
}

const commands = readFileSync(join(fixture, "commands.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(commands)("`tfwalk $args` has its status and every JSON key", async ({ args, status, document }) => {
  const result = await shell(`tfwalk ${args} 2>/dev/null`, folder);
  const now = JSON.parse(result.output);
  expect([result.status, now.format_version?.[0]]).toEqual([status, document.format_version?.[0]]);
  expect(shapeOf(now)).toEqual(expect.arrayContaining(shapeOf(document)));
});
