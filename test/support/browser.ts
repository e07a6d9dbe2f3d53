import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";
import { temporaryFolder } from "./cli";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
const executablePath = process.env.TFWALK_BROWSER || onPath.find((path) => existsSync(path));

if (executablePath === undefined) {
  const message = `Found none of ${NAMES.join(", ")} on PATH. Set TFWALK_BROWSER to the path of one.`;
  if (process.env.TFWALK_REQUIRE_BROWSER === "1") throw new Error(message);
  console.warn(`The browser tests are skipped. ${message}`);
}

export const browserTest = executablePath === undefined ? test.skip : test;

let browser: Promise<Browser> | undefined;
let incidents: string[] = [];

/** What went wrong since the last call. A test that leaves any fails. */
export function takeIncidents(): string[] {
  const taken = incidents;
  incidents = [];
  return taken;
}

afterEach(async () => {
  for (const context of (await browser)?.contexts() ?? []) await context.close();
  expect(takeIncidents()).toEqual([]);
});

afterAll(async () => {
  await (await browser)?.close();
});

/** Opens a page from a file. Every other request is blocked, and counts as an incident, as any error or dialog does. */
export async function openPage(html: string, options: BrowserContextOptions = {}): Promise<Page> {
  const url = pathToFileURL(join(temporaryFolder({ "graph.html": html }), "graph.html")).href;
  browser ??= chromium.launch({ executablePath, args: QUIET });
  const context = await (await browser).newContext({ offline: true, ...options });
  await context.route("**", (route) => {
    if (route.request().url() === url) return route.continue();
    incidents.push(`request: ${route.request().url()}`);
    return route.abort();
  });
  const page = await context.newPage();
  page.on("pageerror", (error) => incidents.push(`error: ${error.message}`));
  page.on("console", (message) => incidents.push(`console: ${message.text()}`));
  page.on("dialog", (dialog) => {
    incidents.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  await page.goto(url);
  return page;
}
