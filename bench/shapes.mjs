// Generated configurations. Each has an output `digest` that depends on all its values, so skipped work shows.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const BLOCKS_PER_FILE = 200;
const range = (length) => Array.from({ length }, (_, at) => at);

class Workload {
  files = new Map();
  #blocks = 0;
  #seed = 1;

  /** Seeded, so that the same size gives the same bytes. */
  choose(items) {
    this.#seed = (this.#seed * 48271) % 2147483647;
    return items[this.#seed % items.length];
  }

  add(text, file = `part${Math.floor(this.#blocks++ / BLOCKS_PER_FILE)}.tf`) {
    this.files.set(file, `${this.files.get(file) ?? ""}${text}\n`);
  }

  digest(values) {
    this.add(`output "digest" {\n  value = sha256(jsonencode([${values.join(", ")}]))\n}`);
  }
}

/** Each makes one short string from three, so values do not grow with depth. */
const MIXERS = [
  (a, b, c) => `substr(sha256("\${${a}}:\${${b}}:\${${c}}"), 0, 12)`,
  (a, b, c) => `length(${a}) > 8 ? upper(substr("\${${b}}\${${a}}", 2, 12)) : format("%.6s%.6s", ${a}, lower(${c}))`,
  (a, b, c) => `join(".", sort([for part in [${a}, ${b}, ${c}] : substr(part, 0, 3) if part != ""]))`,
  (a, b, c) => `lookup(merge({ Tier = "web" }, { Id = ${a}, Peer = ${b} }), "Id", ${c})`,
  (a, b, c) => `cidrsubnet("172.16.0.0/12", 12, parseint(substr(md5(join("+", [${a}, ${b}, ${c}])), 0, 3), 16))`,
  (a, b, c) => `try(regex("[0-9a-f]{5}", ${a}), replace(${b}, ".", "-"), ${c})`,
  (a, b, c) => `substr(md5(jsonencode({ id = ${a}, others = distinct([${b}, ${c}]) })), 0, 9)`,
];

/** Twelve wide layers of locals and resources, with edges across layers, and a tenth as many outputs. */
function layered(workload, size) {
  workload.add('variable "seed" { default = "orchard-0" }');
  const width = Math.ceil((size * 0.9) / 12);
  const layers = [["var.seed"]];
  for (const depth of range(12)) {
    const below = layers.at(-1);
    const layer = range(width).map((at) => {
      const inputs = [below[at % below.length], workload.choose(below), workload.choose(workload.choose(layers))];
      const [name, value] = [`n${depth}_${at}`, workload.choose(MIXERS)(...inputs)];
      const isLocal = at % 3 > 0;
      workload.add(
        isLocal
          ? `locals {\n  ${name} = ${value}\n}`
          : `resource "terraform_data" "${name}" {\n  input = { id = ${value} }\n}`,
      );
      return isLocal ? `local.${name}` : `terraform_data.${name}.input.id`;
    });
    layers.push(layer);
  }
  const any = () => workload.choose(workload.choose(layers));
  for (const at of range(Math.ceil(size / 10))) workload.add(`output "o${at}" {\n  value = [${any()}, ${any()}]\n}`);
  workload.digest(layers.at(-1));
}

/** Each local reads the next one. */
function chain(workload, size) {
  for (const at of range(size)) {
    workload.add(
      `locals {\n  link${at} = substr(md5("${at}/\${${at + 1 < size ? `local.link${at + 1}` : "path.root"}}"), 0, 12)\n}`,
    );
  }
  workload.digest(["local.link0"]);
}

/** Many calls of three nested modules, about 81 vertices a call. */
function modules(workload, size) {
  const call = (name, source, label) =>
    `module "${name}" {\n  source = "${source}"\n  label = ${label}\n  tags = var.tags\n}`;
  const tags = 'variable "tags" {\n  type = map(string)\n  default = { Owner = "bench" }\n}';
  for (const [level, calls] of [2, 3, 0].entries()) {
    const parts = ["terraform_data.part.input.Id", ...range(calls).map((at) => `module.inner${at}.id`)];
    const blocks = [
      'variable "label" { type = string }',
      tags,
      "locals { id = substr(sha256(var.label), 0, 12) }",
      'resource "terraform_data" "part" { input = merge(var.tags, { Id = local.id }) }',
      ...range(calls).map((at) => call(`inner${at}`, `../level${level + 1}`, `"\${local.id}${at}"`)),
      `output "id" { value = substr(md5(join(",", [${parts.join(", ")}])), 0, 12) }`,
    ];
    workload.add(blocks.join("\n"), `level${level}/main.tf`);
  }
  workload.add(tags);
  const ids = [];
  for (const at of range(Math.ceil(size / 81))) {
    workload.add(call(`top${at}`, "./level0", at === 0 ? '"first"' : `"${at}\${${workload.choose(ids)}}"`));
    ids.push(`module.top${at}.id`);
  }
  workload.digest(ids);
}

/** A quarter each: `count`, a count that indexes it, `for_each`, and a module with `for_each`. */
function instances(workload, size) {
  const count = `count = ${Math.ceil(size / 4)}`;
  const resource = (name, repeat, input) => `resource "terraform_data" "${name}" {\n  ${repeat}\n  input = ${input}\n}`;
  workload.add(
    resource("node", count, '{ id = format("node-%05d", count.index), ip = cidrhost("172.16.0.0/12", count.index) }'),
  );
  workload.add(
    resource("volume", count, "{ node = terraform_data.node[count.index].input.id, gib = count.index % 7 + 1 }"),
  );
  workload.add("locals { ips = { for node in terraform_data.node : node.input.id => node.input.ip } }");
  workload.add(resource("name", "for_each = local.ips", '"${each.key} A ${each.value}"'));
  workload.add('module "watch" {\n  source = "./watch"\n  for_each = local.ips\n  ip = each.value\n}');
  const watch = [
    'variable "ip" {}',
    resource("url", "", '"https://${var.ip}/"'),
    'output "url" { value = terraform_data.url.input }',
  ];
  workload.add(watch.join("\n"), "watch/main.tf");
  workload.digest([
    "terraform_data.volume[*].input",
    "values(terraform_data.name)[*].input",
    "values(module.watch)[*].url",
  ]);
}

/** Modules of fifty locals, each of which calls a provider function on two earlier values. */
function calling(workload, size, requirement, callers) {
  const requires = `terraform {\n  required_providers {\n    ${requirement}\n  }\n}`;
  workload.add(requires);
  const results = range(Math.ceil(size / 50)).map((module) => {
    const file = `group${module}/main.tf`;
    const values = ["var.label"];
    workload.add(`${requires}\nvariable "label" { type = string }`, file);
    for (const at of range(50)) {
      const call = workload.choose(callers)(values.at(-1), workload.choose(values));
      workload.add(`locals {\n  step${at} = substr(md5(${call}), 0, 12)\n}`, file);
      values.push(`local.step${at}`);
    }
    workload.add(`output "last" { value = ${values.at(-1)} }`, file);
    workload.add(`module "group${module}" {\n  source = "./group${module}"\n  label = "g${module}"\n}`);
    return `module.group${module}.last`;
  });
  workload.digest(results);
}

function functions(workload, size) {
  calling(workload, size, 'terraform = { source = "terraform.io/builtin/terraform" }', [
    (a, b) => `provider::terraform::encode_expr(split(":", "\${${a}}:\${${b}}"))`,
    (a, b) => `provider::terraform::encode_tfvars(jsondecode(jsonencode({ left = ${a}, right = ${b} })))`,
    (a, b) => `provider::terraform::decode_tfvars("id = \\"\${${a}}\${${b}}\\"").id`,
  ]);
}

function lua(workload, size) {
  calling(workload, size, 'lua = { source = "opentofu/lua" }', [
    (a, b) => `provider::lua::pair(${a}, ${b})`,
    (a, b) => `provider::lua::tagged({ id = ${a}, team = ${b} }).Id`,
  ]);
  const script = "function pair(a, b) return a:upper() .. b end function tagged(t) return { Id = t.team .. t.id } end";
  workload.add(`provider "lua" {\n  lua = "${script}"\n}`);
}

/** An expression for a list of `size` names, since one `range` gives at most 1,024. */
const names = (size) => `flatten([for a in range(${Math.ceil(size / 500)}) : [for b in range(500) : "n\${a}-\${b}"]])`;

/** One typed map with optional attributes, passed whole to each instance of a module. */
function shared(workload, size) {
  workload.add(`locals { all = { for name in ${names(size)} : name => { label = upper(name) } } }`);
  workload.add('module "each" {\n  source = "./each"\n  for_each = local.all\n  all = local.all\n  name = each.key\n}');
  const blocks = [
    'variable "name" {}',
    'variable "all" { type = map(object({ label = string, zone = optional(string, "a") })) }',
    'output "own" { value = var.all[var.name] }',
  ];
  workload.add(blocks.join("\n"), "each/main.tf");
  workload.digest(["values(module.each)[*].own"]);
}

/** Each instance picks its own element from a splat, and from `values`, of another resource. */
function splats(workload, size) {
  workload.add(`resource "terraform_data" "named" {\n  for_each = toset(${names(size / 2)})\n  input = each.key\n}`);
  const picks =
    "[element(values(terraform_data.named)[*].input, count.index), values(terraform_data.named)[count.index].input]";
  workload.add(`resource "terraform_data" "picker" {\n  count = length(terraform_data.named)\n  input = ${picks}\n}`);
  workload.digest(["terraform_data.picker[*].input"]);
}

/** A loop that searches its own list. */
function search(workload, size) {
  workload.add(`locals { names = ${names(size)} }`);
  workload.digest(["[for name in local.names : name if contains(local.names, name)]"]);
}

/** The same records in either format. */
function records(workload, size, format) {
  const all = range(size).map((at) => ({
    name: `service-${at}`,
    port: at,
    tags: { team: `t${at % 50}` },
    hosts: [`a${at}.example.test`, `b${at}.example.test`],
  }));
  const asYaml = ({ name, port, tags, hosts }) =>
    `- name: ${name}\n  port: ${port}\n  tags:\n    team: "${tags.team}"\n  hosts:\n${hosts.map((host) => `    - ${host}`).join("\n")}`;
  workload.add(format === "json" ? JSON.stringify(all) : all.map(asYaml).join("\n"), "data");
  workload.digest([`${format}decode(file("data"))[*].name`]);
}

const json = (workload, size) => records(workload, size, "json");
const yaml = (workload, size) => records(workload, size, "yaml");

export const shapes = { layered, chain, modules, instances, functions, lua, shared, splats, search, json, yaml };

export function writeShape(shape, size, folder) {
  const workload = new Workload();
  shapes[shape](workload, size);
  for (const [file, text] of workload.files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}
