import { inBrowsers, overlapping, pageOf } from "./support/browser";
import { network, resource, times } from "./support/viewer-sources";

const INSIDE = "#module=module.vpc";

/** A module with two resources that know nothing of each other, each with a variable and an output. */
const pair = {
  "pair/main.tf": ["x", "y"]
    .map(
      (one) =>
        `variable "${one}" { default = 0 }\n${resource(`cloud_part.${one}`, `var.${one}`)}output "${one}" { value = cloud_part.${one}.id }\n`,
    )
    .join(""),
};
const call = (name, ...lines) => `module "${name}" {\n  source = "./pair"\n${lines.join("\n")}\n}\n`;

inBrowsers(["Chromium", "Firefox"], (open) => {
  const whereabouts = async (tab) => [(await tab.texts(".crumb")).at(-1), ...(await tab.texts("h2"))];

  test("a link, a reload, Back and Forward keep the module and the selection", async () => {
    const tab = await open(pageOf(network));
    expect(await tab.page.title()).toBe("shop · tfwalk");
    await tab.choose("module.vpc");
    await tab.choose("aws_subnet.private");
    const selected = ["module.vpc", "module.vpc.aws_subnet.private"];
    await tab.page.reload();
    expect(await whereabouts(tab)).toEqual(selected);
    expect(await tab.names("[data-tone=chosen]")).toEqual(["aws_subnet.private"]);
    expect(await tab.page.title()).toBe("module.vpc · shop · tfwalk");
    await tab.travel(-1);
    expect(await whereabouts(tab)).toEqual(["module.vpc", "module.vpc"]);
    await tab.travel(-1);
    expect(await whereabouts(tab)).toEqual(["root module", "root module"]);
    await tab.travel(2);
    expect(await whereabouts(tab)).toEqual(selected);
    expect(await whereabouts(await open(await tab.page.evaluate("location.href")))).toEqual(selected);
  });

  test("Back after 'why' returns to the node", async () => {
    const tab = await open(pageOf(network) + INSIDE);
    await tab.choose("aws_subnet.public");
    await tab.push("Why module.vpc.aws_subnet.public needs module.vpc.aws_vpc.this");
    await tab.page.reload();
    expect(await tab.texts("aside mark")).toEqual(["local.vpc_id", "aws_vpc.this.id"]);
    await tab.travel(-1);
    expect(await tab.texts("h2")).toEqual(["module.vpc.aws_subnet.public"]);
  });

  test("a link to an instance selects its block", async () => {
    const tab = await open(`${pageOf(network)}${INSIDE}&select=module.vpc.aws_subnet.public[0]`);
    expect(await tab.texts("h2")).toEqual(["module.vpc.aws_subnet.public"]);
  });

  test("a link to what the graph lacks says so", async () => {
    const tab = await open(`${pageOf(network)}${INSIDE}&select=aws_gone.x`);
    expect(await tab.texts(".warning")).toEqual(["aws_gone.x is not in this graph."]);
    await tab.page.evaluate(`location.hash = "module=module.gone"`);
    await tab.page.waitForFunction(`document.querySelector(".warning").textContent.startsWith("module.gone ")`);
    expect(await whereabouts(tab)).toEqual(["root module", "root module"]);
  });

  test("a wave lights only what runs in it, and all the waves make one entry in the history", async () => {
    const tab = await open(pageOf(network));
    await tab.push("Next wave");
    expect(await tab.listed("Nodes")).toContain("module.vpc (expand)");
    expect(await tab.names(":is([data-tone=current], [data-tone=partly])")).toEqual(["provider.t"]);
    await tab.press("]", "]", "]", "]");
    expect(await tab.listed("Nodes")).toContain("module.vpc.aws_vpc.this");
    expect(await tab.each("[data-tone=partly]", "({ dataset }) => dataset.name + ': ' + dataset.tag")).toEqual([
      "module.vpc: 1 of 5",
    ]);
    await tab.travel(-1);
    expect(await tab.texts(".status")).toEqual([expect.stringMatching(/^\d+ waves$/)]);
  });

  test("'why' tells a root output from the module's that it passes on", async () => {
    const tab = await open(pageOf(network));
    await tab.find("module.vpc.output.natgw_ids");
    await tab.push("Why output.natgw_ids needs module.vpc.output.natgw_ids");
    expect(await tab.texts(".path .name")).toEqual(["output.natgw_ids", "module.vpc.output.natgw_ids"]);
  });

  test("modules that need parts of each other say that this is no cycle", async () => {
    const tab = await open(pageOf({ "main.tf": call("a", "y = module.b.x") + call("b", "x = module.a.x"), ...pair }));
    expect(await tab.arrows()).toEqual(["module.a needs module.b", "module.b needs module.a"]);
    expect(await tab.arrows(".cycle")).toEqual([]);
    await tab.push("not a cycle");
    await tab.page.reload();
    expect(await tab.texts("aside > .remark")).toEqual([expect.stringContaining("That is no cycle")]);
  });

  test.each([
    ["y", ["module.b needs module.a", "module.c needs module.a", "module.c needs module.b"]],
    ["x", ["module.b needs module.a", "module.c needs module.b"]],
  ])("a need is implied only by a path that exists: through the part %s of a folded module", async (part, arrows) => {
    const main = call("a") + call("b", "x = module.a.x") + call("c", `x = [module.a.x, module.b.${part}]`);
    expect(await (await open(pageOf({ "main.tf": main, ...pair }))).arrows()).toEqual(arrows);
  });

  test("a cycle shows its steps in order and all its members, and its arrows keep clear of the boxes", async () => {
    const ring =
      "locals {\n a = local.d\n b = local.a\n c = local.b\n d = [local.c, local.e]\n e = local.f\n f = local.c\n z = local.a\n}";
    const tab = await open(pageOf({ "main.tf": 'module "ring" { source = "./ring" }', "ring/main.tf": ring }));
    expect(await tab.texts(".box.module .badge")).toEqual(["cycle"]);
    await tab.push("Cycle through module.ring.local.a");
    await tab.page.reload();
    expect(await tab.texts("aside mark")).toEqual(["local.d", "local.c", "local.b", "local.a"]);
    expect(await tab.each(".box", "({ dataset }) => dataset.name.slice(-1) + dataset.tag")).toEqual([
      "a1",
      "b4",
      "c3",
      "d2",
      "e",
      "f",
    ]);
    expect(await tab.names(":not(.cycle)")).toEqual([]);
    expect(await tab.listed("On loops that overlap it")).toEqual(["module.ring.local.e", "module.ring.local.f"]);
    // Points along each arrow, but for its ends, are widened by two pixels.
    const points = await tab.each(
      ".arrow .line",
      `(line) => Array.from({ length: line.getTotalLength() / 4 - 4 }, (_, at) => {
      const { x, y } = new DOMPoint(line.getPointAtLength(10 + at * 4).x, line.getPointAtLength(10 + at * 4).y).matrixTransform(line.getScreenCTM());
      return { left: x - 2, right: x + 2, top: y - 2, bottom: y + 2 };
    })`,
    );
    expect(points).toHaveLength(7);
    expect(overlapping(points.flat(), await tab.frames(".box"))).toEqual([]);
  });

  test("search takes an instance, an output as its caller writes it, an attribute and a function", async () => {
    const tab = await open(pageOf(network));
    for (const [query, match] of [
      ["module.vpc.aws_nat_gateway.this[0]", "module.vpc.aws_nat_gateway.this"],
      ['module.vpc["eu.west"].aws_vpc.this.id', "module.vpc.aws_vpc.this"],
      ["module.vpc.natgw_ids", "module.vpc.output.natgw_ids"],
      ["encode_expr", "local.name"],
    ]) {
      await tab.search(query);
      expect([query, ...(await tab.listed("Matches"))]).toEqual([query, match]);
    }
  });

  test("a count opens as many as it says, and a module does not count itself", async () => {
    const checked = (at) =>
      `variable "v${at}" {\n default = 1\n validation {\n condition = var.v${at} > 0\n error_message = "No."\n }\n}`;
    const files = {
      "main.tf": 'module "m" { source = "./m" }',
      "m/main.tf": `${times(30, checked)}\n${resource("cloud_part.a")}`,
    };
    const tab = await open(`${pageOf(files)}#module=module.m`);
    expect((await tab.texts(".census > *")).sort()).toEqual(["1 resource", "30 validations", "30 variables"]);
    await tab.push("30 variables", "aside");
    expect(await tab.names(":not(.outside)")).toHaveLength(30);
    await tab.push("All steps");
    await tab.choose("30 variables");
    await tab.page.reload();
    expect(await tab.texts(".census > *")).toEqual(["30 variables"]);
    expect(await tab.names(":not(.outside)")).toHaveLength(30);
  });

  test("a double click opens a module, and selects nothing in it", async () => {
    const tab = await open(
      pageOf({ "main.tf": 'module "m" { source = "./m" }', "m/main.tf": resource("cloud_part.only") }),
    );
    const [module] = await tab.frames(".box");
    await tab.choose("module.m", 2);
    expect(overlapping([module], await tab.frames(".box"))).toHaveLength(1);
    expect(await whereabouts(tab)).toEqual(["module.m", "module.m"]);
  });

  test("a click on a neighbour draws that neighbour, with all its needs", async () => {
    const all = Array.from({ length: 25 }, (_, at) => `local.n${at}`);
    const tab = await open(
      pageOf({ "main.tf": `locals {\n${times(25, (at) => `n${at} = 1`)}\nall = [${all}]\n}` }) + "#around=local.n0",
    );
    await tab.choose("local.all");
    expect(await whereabouts(tab)).toEqual(["local.all", "local.all"]);
    expect(await tab.arrows()).toEqual(all.map((name) => `local.all needs ${name}`).sort());
  });

  test("a narrow window has a way up and cues, and a resize or a pinch changes the scale", async () => {
    const tab = await open(pageOf(network) + INSIDE, { width: 400, height: 700 });
    const inSight = async (selector) =>
      (await tab.frames(selector)).every(({ left, right }) => left >= 0 && right <= 400);
    expect([await inSight('[aria-label="Go up"]'), await inSight("footer > *")]).toEqual([true, true]);
    expect(overlapping(await tab.frames(".legend"), await tab.frames(".window"))).toEqual([]);
    expect(await tab.style(".member", "fontSize")).toBe("13px");
    expect(13 * (await tab.scale())).toBeGreaterThanOrEqual(12);
    expect(await tab.texts(".cue:not([hidden])")).toEqual([expect.stringMatching(/^\d more ↓$/)]);
    await tab.page.click(".cue.below");
    expect(await tab.texts(".cue:not([hidden])")).toEqual([expect.stringMatching(/^\d more ↑$/)]);

    const before = await tab.scale();
    const fingers = [await tab.page.touchscreen.touchStart(150, 200), await tab.page.touchscreen.touchStart(250, 200)];
    await fingers[1].move(300, 200);
    for (const finger of fingers) await finger.end();
    expect((await tab.scale()) / before).toBeCloseTo(1.5, 1);

    await tab.page.setViewport({ width: 1400, height: 800 });
    await tab.page.waitForFunction(`document.querySelector(".cue:not([hidden])") === null && innerWidth === 1400`);
    await tab.push("Go up");
    expect(await whereabouts(tab)).toEqual(["root module", "root module"]);
  });
});
