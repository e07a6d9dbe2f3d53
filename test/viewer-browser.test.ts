import { join } from "node:path";
import { browserTest, openPage, takeIncidents } from "./support/browser";
import { runCli, temporaryFolder } from "./support/cli";

function view(source, { args = [], ...options } = {}) {
  const folder = typeof source === "string" ? source : temporaryFolder(source);
  return openPage(runCli(["graph", "--format", "html", ...args, folder]).stdout, options);
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const titles = async (page, which = "") => (await texts(page, `.box${which} .title`)).sort();
const listed = (page, list) => page.getByRole("region", { name: list, exact: true }).locator(".link").allTextContents();
const box = (page, title) => page.locator(".box").filter({ has: page.getByText(title, { exact: true }) });
const focused = (page) => page.locator(":focus").textContent();
const styleOf = (page, selector, property) =>
  page
    .locator(selector)
    .first()
    .evaluate((element, name) => getComputedStyle(element)[name], property);
const times = (amount, make) => Array.from({ length: amount }, (_, at) => make(at)).join("\n");

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function find(page, query) {
  await page.getByRole("searchbox").fill(query);
  await press(page, "Enter");
}

const requirement =
  'terraform {\n  required_providers {\n    t = { source = "terraform.io/builtin/terraform" }\n  }\n}\n';
const shop = {
  "main.tf": `${requirement}variable "region" {}
locals {
  name  = provider::t::encode_expr(var.region)
  label = provider::t::encode_expr(local.name)
  both  = "\${local.name}-\${var.region}"
}
module "app" {
  source = "./app"
  name   = local.name
}
output "url" { value = module.app.url }`,
  "app/main.tf": 'variable "name" {}\nmodule "db" { source = "./db" }\noutput "url" { value = var.name }',
  "app/db/main.tf": 'locals {\n  port = 5432\n}\noutput "port" { value = local.port }',
};

browserTest("names and source text with markup and quotes stay text", async () => {
  const markup = `</script><script>alert("a")</script><img src=x onerror='alert(1)'><!--&amp;`;
  const folder = `a"'</script><img src=x onerror=alert(1)>`;
  const line = `text = [local.base, ${JSON.stringify(markup)}]`;
  const page = await view({
    "main.tf": `module "odd" { source = ${JSON.stringify(`./${folder}`)} }`,
    [`${folder}/main.tf`]: `locals {\n  base = 1\n  ${line}\n}`,
    [`${folder}/more.tf.json`]: JSON.stringify({ resource: { terraform_data: { größe: { input: "${local.text}" } } } }),
  });
  await find(page, "local.text");
  expect(await listed(page, "Needed by")).toContain("terraform_data.größe");
  await page.getByRole("button", { name: "needs module.odd.local.base" }).click();
  expect(await texts(page, "aside code")).toEqual([line]);
  expect(await texts(page, "aside .place")).toEqual([`${folder}/main.tf:3`]);
  expect([await page.locator("img").count(), await page.locator("script").count()]).toEqual([0, 2]);
});

browserTest("the page's policy refuses markup and requests", async () => {
  const page = await view(shop);
  const outcomes = await page.evaluate(`Promise.allSettled([
    (async () => { document.body.innerHTML = "<b>"; })(),
    fetch("data:,"),
  ]).then((results) => results.map(({ status }) => status))`);
  expect(outcomes).toEqual(["rejected", "rejected"]);
  await page.evaluate("0");
  expect(takeIncidents().join("\n")).toContain("Content Security Policy");
});

browserTest("the founding example shows its call and the line that makes it", async () => {
  const page = await view(join(__dirname, "../fixtures/lua-seed"));
  expect(await titles(page)).toEqual(["output.test", "provider.tester", "provider.tester (close)", "root"]);
  await page.getByRole("button", { name: "ƒ main_a" }).click();
  expect(await texts(page, "aside code")).toEqual([expect.stringMatching(/^value = provider::tester::main_a\(/)]);
});

browserTest("modules start folded, open on a click, and close by the trail or the history", async () => {
  const page = await view(shop);
  expect(await titles(page, ".module")).toEqual(["module.app"]);
  expect(await titles(page)).not.toContain("var.name");
  await box(page, "module.app").click();
  expect(await titles(page, ":not(.outside)")).toEqual([
    "module.app (close)",
    "module.app (expand)",
    "module.db",
    "output.url",
    "var.name",
  ]);
  expect(await titles(page, ".outside")).toEqual(["local.name", "output.url"]);
  await box(page, "module.db").click();
  expect(await texts(page, ".crumb")).toEqual(["root module", "module.app", "module.db"]);
  await page.getByRole("button", { name: "root module", exact: true }).click();
  expect(await titles(page)).toContain("var.region");
  await page.goBack();
  await box(page, "local.port").waitFor();
});

browserTest("search finds a node in a folded module", async () => {
  const page = await view(shop);
  await page.getByRole("searchbox").fill("DB port");
  expect(await listed(page, "Matches")).toEqual([
    "module.app.module.db.local.port",
    "module.app.module.db.output.port",
  ]);
  expect(await titles(page, "[data-tone=current]")).toEqual(["module.app"]);
  await press(page, "Enter");
  expect(await titles(page, "[data-tone=chosen]")).toEqual(["local.port"]);
  await find(page, "no such thing");
  expect(await listed(page, "Matches")).toEqual([]);
});

browserTest("a node lists what it needs and what needs it, with the edges that are not drawn", async () => {
  const page = await view(shop);
  await box(page, "var.region").click();
  expect(await listed(page, "Needed by")).toEqual(["local.both", "local.name"]);
  await box(page, "local.name").click();
  expect(await listed(page, "Needs")).toEqual(["provider.t", "var.region"]);
  expect(await listed(page, "Needed by")).toEqual([
    "local.both",
    "local.label",
    "module.app.var.name",
    "provider.t (close)",
  ]);
  expect(await titles(page, "[data-tone=needed]")).toEqual(["provider.t", "var.region"]);
  expect(await titles(page, "[data-tone=needing]")).toContain("output.url");
});

browserTest("a click on an arrow shows its source line", async () => {
  const page = await view({ "main.tf": 'variable "a" {}\n\noutput "b" { value = upper(var.a) }' });
  const arrow = await page.locator(".arrow", { hasText: "output.b needs var.a" }).locator(".line").boundingBox();
  await page.mouse.click(arrow.x + arrow.width / 2, arrow.y + arrow.height / 2);
  expect(await texts(page, "aside :is(.place, code, mark)")).toEqual([
    "main.tf:3",
    'output "b" { value = upper(var.a) }',
    "var.a",
  ]);
});

browserTest("an implied edge is drawn on request, and a call always", async () => {
  const isDrawn = async (page, text) =>
    (await styleOf(page, `.arrow:has(title:text("${text}"))`, "display")) !== "none";
  const page = await view(shop);
  expect(await isDrawn(page, "local.label needs provider.t")).toBe(true);
  expect(await styleOf(page, ".arrow.call", "color")).not.toBe(await styleOf(page, ".arrow:not(.call)", "color"));
  expect(await isDrawn(page, "local.both needs var.region")).toBe(false);
  await page.getByLabel("All edges").check();
  expect(await isDrawn(page, "local.both needs var.region")).toBe(true);
  expect(await isDrawn(await view(shop, { args: ["--all-edges"] }), "local.both needs var.region")).toBe(true);
});

browserTest("a cycle stands out, also inside a folded module", async () => {
  const page = await view({
    "main.tf": 'module "ring" { source = "./ring" }',
    "ring/main.tf": "locals {\n  a = local.b\n  b = local.a\n  c = 1\n}",
  });
  expect(await texts(page, ".box.module .badge")).toEqual(["cycle"]);
  await page.getByRole("button", { name: "Cycle through" }).click();
  expect(await titles(page, ".cycle")).toEqual(["local.a", "local.b"]);
  expect(await styleOf(page, ".arrow.cycle .line", "strokeDasharray")).not.toBe("none");
  expect((await texts(page, "aside code")).sort()).toEqual(["a = local.b", "b = local.a"]);
});

browserTest("each call of a module that is not installed says so", async () => {
  const page = await view({
    "main.tf": 'module "a" { source = "./part" }\nmodule "b" { source = "./part" }',
    "part/main.tf": 'module "far" { source = "acme/far/aws" }',
  });
  await box(page, "module.b").click();
  expect(await texts(page, ".box .badge")).toEqual(["opaque"]);
});

browserTest("the waves can be stepped through", async () => {
  const page = await view({ "main.tf": "locals {\n  a = 1\n  b = 2\n  c = local.a\n  d = local.c\n}" });
  await page.getByRole("button", { name: "Next wave" }).click();
  expect(await titles(page, "[data-tone=current]")).toEqual(["local.a", "local.b"]);
  await press(page, "]", "]", "[");
  expect(await texts(page, ".status")).toEqual(["Wave 2 of 4"]);
  expect(await listed(page, "Nodes")).toEqual(["local.c"]);
  expect(await titles(page, "[data-tone=faint]")).toEqual(["local.d", "root"]);
  await press(page, "]", "]", "]");
  expect(await texts(page, ".status")).toEqual(["Wave 4 of 4"]);
});

browserTest("the keyboard alone reaches nodes, edges and modules", async () => {
  const page = await view({
    "main.tf": 'locals {\n  a = 1\n}\nmodule "m" {\n  source = "./m"\n  v = local.a\n}',
    "m/main.tf": 'variable "v" {}',
  });
  await press(page, "ArrowRight");
  expect(await focused(page)).toBe("local.a");
  await press(page, "ArrowRight", "Enter");
  expect(await texts(page, ".crumb")).toEqual(["root module", "module.m"]);
  await press(page, "Backspace", "/", ..."local.a", "Enter");
  expect(await focused(page)).toBe("local.a");
  await press(page, "d", "ArrowDown", "ArrowRight", "Enter");
  expect(await texts(page, "aside code")).toEqual(["v = local.a"]);
  await press(page, "Escape");
  expect(await texts(page, "h2")).toEqual(["root module"]);
});

browserTest("the colours follow the system, and a button switches them", async () => {
  const colours = async (page) => [
    await styleOf(page, "body", "backgroundColor"),
    await styleOf(page, "body", "color"),
  ];
  const [light, dark] = [await view(shop, { colorScheme: "light" }), await view(shop, { colorScheme: "dark" })];
  expect(await colours(light)).toEqual(["rgb(255, 255, 255)", "rgb(28, 33, 40)"]);
  expect(await colours(dark)).toEqual(["rgb(23, 27, 34)", "rgb(228, 233, 240)"]);
  await dark.getByRole("button", { name: "light and dark" }).click();
  expect(await colours(dark)).toEqual(await colours(light));
});

browserTest.each([
  ["a chain", `locals {\n  n0 = 0\n${times(2999, (at) => `n${at + 1} = local.n${at}`)}\n}`, "local.n2345"],
  ["variables", times(3000, (at) => `variable "n${at}" {}`), "var.n2345"],
  [
    "tangled resources",
    times(3000, (at) => {
      const needs = at === 0 ? [] : [at >> 1, Math.floor(at / 3)].map((other) => `cloud_t${other % 40}.n${other}`);
      return `resource "cloud_t${at % 40}" "n${at}" { needs = [${needs}] }`;
    }),
    "cloud_t25.n2345",
  ],
  ["modules", times(1000, (at) => `module "n${at}" { source = "./part" }`), "module.n345.local.only"],
])("3,000 vertices of %s fold into a few boxes that do not overlap", async (_, text, name) => {
  const page = await view({ "main.tf": text, "part/main.tf": "locals {\n  only = 1\n}" });
  const groups = page.locator(".box.group:not(.outside)");
  let depth = 0;
  for (; ; depth++) {
    const frames = await page
      .locator(".box")
      .evaluateAll((boxes) => boxes.map((one) => one.getBoundingClientRect().toJSON()));
    const overlaps = (a) =>
      frames.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    expect(frames.length).toBeLessThanOrEqual(70);
    expect(frames.filter(overlaps)).toEqual([]);
    if ((await groups.count()) === 0) break;
    await groups.first().press("Enter");
  }
  expect([1, 2, 3, 4]).toContain(depth);
  await find(page, name);
  expect(await texts(page, "h2")).toEqual([name]);
  expect(await page.locator(".box[data-tone=chosen]").count()).toBe(1);
});
