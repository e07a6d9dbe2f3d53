import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch, type Browser, type KeyInput, type LaunchOptions, type Page } from "puppeteer-core";
import { runCli, temporaryFolder } from "./cli";

/** Neither browser can look up a host, so none of its own services reaches the network. */
const BROWSERS = {
  Chromium: {
    names: ["chromium", "chromium-browser", "google-chrome"],
    variable: "TFWALK_BROWSER",
    options: { args: ["--no-sandbox", "--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"] },
  },
  Firefox: {
    names: ["firefox-esr", "firefox"],
    variable: "TFWALK_FIREFOX",
    options: { browser: "firefox", extraPrefsFirefox: { "network.dns.disabled": true } },
  },
} satisfies Record<string, { names: string[]; variable: string; options: LaunchOptions }>;

type BrowserName = keyof typeof BROWSERS;

function locate(name: BrowserName): string | undefined {
  const { names, variable } = BROWSERS[name];
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((one) => join(folder, one)));
  const found = process.env[variable] || onPath.find((path) => existsSync(path));
  if (found !== undefined) return found;
  const message = `Found none of ${names.join(", ")} on PATH. Set ${variable} to the path of one.`;
  if (process.env.TFWALK_REQUIRE_BROWSER === "1") throw new Error(message);
  console.warn(`The tests in ${name} are skipped. ${message}`);
  return undefined;
}

const pages = new Map<string, string>();
let visits = 0;

/** The URL of the page that a command writes for a folder or for some files. Each is written once. */
export function pageOf(source: string | Record<string, string>, ...args: string[]): string {
  const key = JSON.stringify([source, args]);
  if (!pages.has(key)) {
    const files = Object.entries(source).map(([name, text]) => [`shop/${name}`, text]);
    const folder = typeof source === "string" ? source : join(temporaryFolder(Object.fromEntries(files)), "shop");
    const command = args[0] === undefined || args[0].startsWith("-") ? ["graph", ...args] : args;
    const { stdout, stderr } = runCli([...command, "--format", "html"], { cwd: folder });
    if (stdout === "") throw new Error(stderr);
    pages.set(key, pathToFileURL(join(temporaryFolder({ "graph.html": stdout }), "graph.html")).href);
  }
  return pages.get(key);
}

export type Open = (url: string, size?: { width: number; height: number }) => Promise<Tab>;

/**
 * Declares tests for each browser. Any request, error, message or dialog of a page fails its test. They share one tab,
 * since a new one takes longer than most tests do.
 */
export function inBrowsers(names: readonly BrowserName[], declare: (open: Open) => void): void {
  for (const name of names) {
    const executablePath = locate(name);
    (executablePath === undefined ? describe.skip : describe)(name, () => {
      let browser: Browser;
      let tab: Tab;
      beforeAll(async () => {
        browser = await launch({ executablePath, ...BROWSERS[name].options });
        tab = new Tab(await browser.newPage());
      });
      afterEach(() => expect(tab.incidents.splice(0)).toEqual([]));
      afterAll(() => browser?.close());
      declare(async (url, size = { width: 1280, height: 720 }) => {
        await tab.page.mouse.move(0, 0);
        await tab.page.setViewport(size);
        // With a query of its own, each visit loads the page anew.
        await tab.page.goto(url.replace(/\.html(\?\d+)?/, `.html?${++visits}`));
        return tab;
      });
    });
  }
}

/** One page of the viewer, and what a user does with it. */
export class Tab {
  readonly page: Page;
  readonly incidents: string[] = [];

  constructor(page: Page) {
    this.page = page;
    page.on("request", (request) => {
      if (!/^file:.*\/graph\.html\?/.test(request.url())) this.incidents.push(`request: ${request.url()}`);
    });
    page.on("pageerror", (error) => this.incidents.push(`error: ${error}`));
    page.on("console", (message) => this.incidents.push(`console: ${message.text()}`));
    page.on("dialog", (dialog) => {
      this.incidents.push(`dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
  }

  /** Evaluates the source of a function on each element that a selector finds. */
  each(selector: string, read: string): Promise<unknown[]> {
    return this.page.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})].map(${read})`) as never;
  }

  texts(selector: string): Promise<unknown[]> {
    return this.each(selector, "(one) => one.textContent");
  }

  /** The names of the boxes, and those on cards, that have `which`. */
  async names(which = ""): Promise<unknown[]> {
    return (await this.each(`:is(button.box, .member)${which}`, "(one) => one.dataset.name")).sort();
  }

  /** The arrows that can be seen. */
  async arrows(which = ""): Promise<unknown[]> {
    const read = `(one) => getComputedStyle(one).display === "none" ? [] : one.textContent`;
    return (await this.each(`.arrow${which}`, read)).flat().sort();
  }

  listed(list: string): Promise<unknown[]> {
    return this.texts(`section[aria-label="${list}"] .link .name`);
  }

  frames(selector: string): Promise<{ left: number; right: number; top: number; bottom: number; width: number }[]> {
    return this.each(selector, "(one) => one.getBoundingClientRect().toJSON()") as never;
  }

  async style(selector: string, property: string): Promise<unknown> {
    return (await this.each(selector, `(one) => getComputedStyle(one).${property}`))[0];
  }

  async scale(): Promise<number> {
    return Number(/scale\((.*)\)/.exec(String(await this.each(".sheet", "(one) => one.style.transform")))[1]);
  }

  async choose(name: string, count = 1): Promise<void> {
    await this.page.click(`button[data-name=${JSON.stringify(name)}]`, { count });
    // A pointer that rests on a box would show its hidden arrows.
    await this.page.mouse.move(0, 0);
  }

  /** Presses the first control within `area` whose label or text is `name`. */
  async push(name: string, area = "body"): Promise<void> {
    const found = await this.page.evaluateHandle(`[...document.querySelectorAll("${area} :is(button, label)")]
      .find((one) => (one.ariaLabel ?? one.textContent) === ${JSON.stringify(name)})`);
    if (found.asElement() === null) throw new Error(`The page has no control "${name}".`);
    await found.asElement().click();
  }

  async press(...keys: KeyInput[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async search(query: string): Promise<void> {
    await this.page.evaluate(`{
      const field = document.querySelector(".search");
      field.focus();
      field.value = ${JSON.stringify(query)};
      field.dispatchEvent(new Event("input"));
    }`);
  }

  async find(query: string): Promise<void> {
    await this.search(query);
    await this.press("Enter");
  }

  /** Goes back or forward, and waits until the page has followed. */
  async travel(steps: number): Promise<void> {
    await this.page.evaluate(`new Promise((done) => {
      addEventListener("popstate", () => done(), { once: true });
      history.go(${steps});
    })`);
  }
}

export function overlapping<Frame extends { left: number; right: number; top: number; bottom: number }>(
  some: readonly Frame[],
  others = some,
): Frame[] {
  return some.filter((a) =>
    others.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
  );
}
