import { join } from "node:path";
import { inBrowsers, overlapping, pageOf } from "./support/browser";
import { repository } from "./support/git";
import { backend, output, remoteState } from "./support/repository";
import { network, resource, times, values } from "./support/viewer-sources";

const fixture = (name) => join(__dirname, "../fixtures", name);

inBrowsers(["Chromium"], (open) => {
  test("names and source text with markup and quotes stay text", async () => {
    const markup = `</script><script>alert("a")</script><img src=x onerror='alert(1)'><!--&amp;`;
    const folder = `a"'</script><img src=x onerror=alert(1)>`;
    const line = `text = [local.base, ${JSON.stringify(markup)}]`;
    const tab = await open(
      pageOf({
        "main.tf": `module "odd" { source = ${JSON.stringify(`./${folder}`)} }`,
        [`${folder}/main.tf`]: `locals {\n  base = 1\n  ${line}\n}`,
        [`${folder}/more.tf.json`]: JSON.stringify({
          resource: { terraform_data: { größe: { input: "${local.text}" } } },
        }),
      }),
    );
    await tab.find("local.text");
    expect(await tab.listed("Needed by")).toContain("terraform_data.größe");
    await tab.push("Why module.odd.local.text needs module.odd.local.base");
    expect(await tab.texts("aside code")).toEqual([line]);
    expect(await tab.texts("aside .place")).toEqual([`${folder}/main.tf:3`]);
    expect(await tab.each("img, script", "(one) => one.localName")).toEqual(["script", "script"]);
  });

  test("the page's policy refuses markup and requests", async () => {
    const tab = await open(pageOf(values));
    const outcomes = await tab.page.evaluate(`Promise.allSettled([
      (async () => { document.body.innerHTML = "<b>"; })(),
      fetch("data:,"),
    ]).then((results) => results.map(({ status }) => status))`);
    expect(outcomes).toEqual(["rejected", "rejected"]);
    await tab.page.evaluate("0");
    expect(tab.incidents.splice(0).join("\n")).toContain("Content Security Policy");
  });

  test("the founding example shows its call and the line that makes it", async () => {
    const tab = await open(pageOf(fixture("lua-seed")));
    expect(await tab.names()).toEqual(["output.test", "provider.tester"]);
    await tab.push("ƒ main_a");
    expect(await tab.texts("aside code")).toEqual([expect.stringMatching(/^value = provider::tester::main_a\(/)]);
  });

  test("a module shows its resources by type, with locals folded into the arrows until they are asked for", async () => {
    const tab = await open(`${pageOf(network)}#module=module.vpc`);
    const resources = [
      "aws_nat_gateway.this",
      "aws_subnet.private",
      "aws_subnet.public",
      "aws_vpc.this",
      "aws_vpc_cidr.extra",
    ];
    expect(await tab.names(":not(.outside)")).toEqual(resources);
    expect(await tab.texts(".card :is(.heading, .member)")).toEqual(["aws_subnet", "private", "public"]);
    expect(await tab.arrows()).toEqual([
      "aws_instance.web needs aws_nat_gateway.this",
      "aws_nat_gateway.this needs aws_subnet",
      "aws_subnet needs aws_vpc.this",
      "aws_subnet needs aws_vpc_cidr.extra",
      "aws_vpc_cidr.extra needs aws_vpc.this",
    ]);
    await tab.push("All steps");
    expect(await tab.names(":not(.outside)")).toEqual([
      ...resources,
      ...["local.vpc_id", "module.vpc (close)", "module.vpc (expand)", "output.natgw_ids", "var.cidr"],
    ]);
  });

  test("cards hide no arrow and close no ring", async () => {
    const crossed = [
      ["cloud_a.one"],
      ["cloud_b.one", "cloud_a.one"],
      ["cloud_b.two"],
      ["cloud_a.two", "cloud_b.two"],
      ["cloud_a.three", "cloud_a.one"],
    ];
    const main =
      crossed.map((one) => resource(...one)).join("") +
      times(20, (at) => resource(`cloud_c.n${at}`)) +
      resource("cloud_d.alone");
    const tab = await open(pageOf({ "main.tf": main }));
    expect([(await tab.arrows()).length, await tab.arrows(".ring")]).toEqual([3, []]);
    await tab.push("12 more ›");
    expect(await tab.names()).toHaveLength(20);
  });

  test("where nearly all resources are of one type, only those with the same arrows share a card", async () => {
    const main = times(20, (at) => resource(`cloud_a.n${at}`)) + resource("cloud_a.user", "cloud_a.n7");
    expect(await (await open(pageOf({ "main.tf": main }))).arrows()).toEqual(["cloud_a.user needs cloud_a.n7"]);
  });

  test("modules open on a click, and close by the trail", async () => {
    const tab = await open(pageOf(values));
    await tab.choose("module.app");
    await tab.choose("module.db");
    expect(await tab.texts(".crumb")).toEqual(["root module", "module.app", "module.db"]);
    expect(await tab.names()).toEqual(["local.port", "output.port"]);
    await tab.push("root module");
    expect(await tab.names()).toEqual(["local.label", "local.name", "module.app", "provider.t"]);
  });

  test("search finds a node in a folded module", async () => {
    const tab = await open(pageOf(values));
    await tab.search("DB port");
    expect(await tab.listed("Matches")).toEqual([
      "module.app.module.db.local.port",
      "module.app.module.db.output.port",
    ]);
    expect(await tab.names("[data-tone=current]")).toEqual(["module.app"]);
    await tab.press("Enter");
    expect(await tab.names("[data-tone=chosen]")).toEqual(["local.port"]);
    await tab.find("no such thing");
    expect(await tab.listed("Matches")).toEqual([]);
  });

  test("a node lists what it needs and what needs it, with the edges that are not drawn", async () => {
    const tab = await open(`${pageOf(values)}#steps=all`);
    await tab.choose("var.region");
    expect(await tab.listed("Needed by")).toEqual(["local.both", "local.name"]);
    await tab.choose("local.name");
    expect(await tab.listed("Needs")).toEqual(["provider.t", "var.region"]);
    expect(await tab.listed("Needed by")).toEqual([
      "local.both",
      "local.label",
      "module.app.var.name",
      "provider.t (close)",
    ]);
    expect(await tab.names("[data-tone=needed]")).toEqual(["provider.t", "var.region"]);
    expect(await tab.names("[data-tone=needing]")).toContain("output.url");
  });

  test("a click on an arrow shows its source line", async () => {
    const tab = await open(pageOf({ "main.tf": 'variable "a" {}\n\noutput "b" { value = upper(var.a) }' }));
    const [{ left, right, top, bottom }] = await tab.frames(".arrow .line");
    await tab.page.mouse.click((left + right) / 2, (top + bottom) / 2);
    expect(await tab.texts("aside :is(.place, code, mark)")).toEqual([
      "main.tf:3",
      'output "b" { value = upper(var.a) }',
      "var.a",
    ]);
  });

  test("an implied edge is drawn on request, and a call always", async () => {
    const tab = await open(`${pageOf(values)}#steps=all`);
    expect(await tab.arrows(".call")).toContain("local.label needs provider.t");
    expect(await tab.style(".arrow.call", "color")).not.toBe(await tab.style(".arrow:not(.call)", "color"));
    expect(await tab.arrows()).not.toContain("local.both needs var.region");
    await tab.push("All edges");
    expect(await tab.arrows()).toContain("local.both needs var.region");
    expect(await (await open(`${pageOf(values, "--all-edges")}#steps=all`)).arrows()).toContain(
      "local.both needs var.region",
    );
  });

  test("each call of a module that is not installed says so", async () => {
    const tab = await open(
      pageOf({
        "main.tf": 'module "a" { source = "./part" }\nmodule "b" { source = "./part" }',
        "part/main.tf": 'module "far" { source = "acme/far/aws" }',
      }),
    );
    await tab.choose("module.b");
    expect(await tab.texts(".box .badge")).toEqual(["opaque"]);
  });

  test("an apply is coloured by action, shows old and new values, and plays in the order of the plan", async () => {
    const tab = await open(
      pageOf(fixture("changes/cbd-spreads"), "--type", "apply", "--state", "state.json", "--show-values"),
    );
    expect([await tab.names(".adds"), await tab.names(".alters"), await tab.names(".removes")]).toEqual([
      ["terraform_data.a", "terraform_data.b"],
      ["terraform_data.c"],
      ["terraform_data.a (destroy deposed)", "terraform_data.b (destroy deposed)"],
    ]);
    const colours = await tab.each("button.box", "(one) => getComputedStyle(one).backgroundColor");
    expect([colours.length, new Set(colours).size]).toEqual([5, 3]);
    await tab.choose("terraform_data.a");
    expect(await tab.texts(".values .forcing")).toEqual(["~ triggers_replace = 1 -> 2  # forces replacement\n"]);
    await tab.push("Play");
    expect(await tab.names("[data-tone=current]")).toEqual(["terraform_data.a"]);
    await tab.page.waitForFunction(`document.querySelector(".status").textContent !== "Wave 1 of 5"`);
    await tab.press("]", "]", "]", "]", "[");
    expect(await tab.texts(".status, .play")).toEqual(["Play", "Wave 4 of 5"]);
    expect(await tab.names("[data-tone=current]")).toEqual(["terraform_data.b (destroy deposed)"]);
    expect(await tab.names("[data-tone=faint]")).toEqual(["terraform_data.a (destroy deposed)"]);
  });

  test("a diff has a box for each instance that differs, joined through what does not", async () => {
    const revision = (size, zones, last) => `resource "cloud_net" "main" { size = ${size} }
resource "cloud_subnet" "zone" {
  for_each = toset(${JSON.stringify(zones)})
  net      = cloud_net.main.id
}
${resource("cloud_acl.same", "cloud_net.main.size > 0")}${resource(last, "cloud_acl.same.needs")}`;
    const { folder, edit } = repository({ "main.tf": revision(1, ["a", "b.1"], "cloud_rule.old") });
    edit({ "main.tf": revision(2, ["a", "c"], "cloud_alarm.new") });
    const tab = await open(pageOf(folder, "diff", "--since", "main", "--show-values"));
    expect([await tab.names(".adds"), await tab.names(".alters"), await tab.names(".removes")]).toEqual([
      ["cloud_alarm.new", 'cloud_subnet.zone["c"]'],
      ["cloud_net.main"],
      ["cloud_rule.old", 'cloud_subnet.zone["b.1"]'],
    ]);
    expect(await tab.arrows()).toEqual(
      expect.arrayContaining(["cloud_alarm.new needs cloud_net.main", 'cloud_subnet.zone["c"] needs cloud_net.main']),
    );
    expect(await tab.names()).not.toContain("cloud_acl.same");
    await tab.choose("cloud_net.main");
    expect(await tab.texts(".values .alters")).toEqual(["~ size: 1 -> 2\n"]);
    expect(await tab.texts(".status")).toEqual(["2 waves"]);
  });

  test("the roots of a repository open in the viewer", async () => {
    const root = (key) => backend("s3", 'bucket = "b"', `key = "${key}"`) + output("id", "1");
    const reader = (key) => root(key) + remoteState("up", "s3", '{ bucket = "b", key = "net" }');
    const { folder } = repository({
      "net/main.tf": root("net"),
      "apps/a/main.tf": reader("a"),
      "apps/b/main.tf": reader("b"),
    });
    const tab = await open(pageOf(folder, "roots"));
    expect(await tab.texts(".crumb, .census > *")).toEqual(["all deployments", "3 deployments"]);
    expect(await tab.arrows()).toEqual(["apps needs net"]);
    await tab.choose("apps/b");
    await tab.push("Why apps/b needs net");
    expect(await tab.texts("aside .place")).toEqual([expect.stringMatching(/main\.tf:\d+$/)]);
  });

  test("the keyboard alone reaches nodes, edges and modules", async () => {
    const main = `${resource("cloud_part.a")}module "m" {\n  source = "./m"\n  v = cloud_part.a.id\n}`;
    const tab = await open(pageOf({ "main.tf": main, "m/main.tf": 'variable "v" {}' }));
    await tab.press("ArrowRight");
    expect(await tab.names(":focus")).toEqual(["cloud_part.a"]);
    await tab.press("ArrowRight", "Enter");
    expect(await tab.texts(".crumb")).toEqual(["root module", "module.m"]);
    await tab.press("Backspace", "/", ..."part.a", "Enter");
    expect(await tab.names(":focus")).toEqual(["cloud_part.a"]);
    await tab.press("d", "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
    expect(await tab.texts("aside code")).toEqual(["v = cloud_part.a.id"]);
    await tab.press("Escape");
    expect(await tab.texts("h2")).toEqual(["root module"]);
  });

  test("the colours follow the system, and a button switches them", async () => {
    const tab = await open(pageOf(values));
    const colours = async () => [await tab.style("body", "backgroundColor"), await tab.style("body", "color")];
    await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    expect(await colours()).toEqual(["rgb(23, 27, 34)", "rgb(228, 233, 240)"]);
    await tab.push("Switch between light and dark");
    expect(await colours()).toEqual(["rgb(255, 255, 255)", "rgb(28, 33, 40)"]);
  });

  const tangled = (at) =>
    (at === 0 ? [] : [at >> 1, Math.floor(at / 3)]).map((other) => `cloud_t${other % 40}.n${other}`);
  test.each([
    ["a chain", `locals {\n  n0 = 0\n${times(2999, (at) => `n${at + 1} = local.n${at}`)}\n}`, "local.n2345"],
    ["variables", times(3000, (at) => `variable "n${at}" {}`), "var.n2345"],
    ["tangled resources", times(3000, (at) => resource(`cloud_t${at % 40}.n${at}`, ...tangled(at))), "cloud_t25.n2345"],
    ["modules", times(1000, (at) => `module "n${at}" { source = "./part" }`), "module.n345.local.only"],
  ])("3,000 vertices of %s fold into a few boxes that do not overlap", async (_, text, name) => {
    const tab = await open(pageOf({ "main.tf": text, "part/main.tf": "locals {\n  only = 1\n}" }));
    let depth = 0;
    for (; ; depth++) {
      const frames = await tab.frames(".box");
      expect(frames.length).toBeLessThanOrEqual(100);
      expect(overlapping(frames)).toEqual([]);
      const group = await tab.page.$(".box.group:not(.outside)");
      if (group === null) break;
      await group.press("Enter");
    }
    expect([1, 2, 3, 4]).toContain(depth);
    await tab.find(name);
    expect(await tab.texts("h2")).toEqual([name]);
    expect(await tab.names("[data-tone=chosen]")).toHaveLength(1);
  });
});
