export const times = (amount: number, make: (at: number) => string): string =>
  Array.from({ length: amount }, (_, at) => make(at)).join("\n");

export const resource = (address: string, ...needs: string[]): string =>
  `resource "${address.replace(".", '" "')}" { needs = [${needs.join(", ")}] }\n`;

export const requirement =
  'terraform {\n  required_providers {\n    t = { source = "terraform.io/builtin/terraform" }\n  }\n}\n';

/** A root that calls a network module, in the shape of the public ones. */
export const network = {
  "main.tf": `${requirement}variable "cidr" {}
locals {
  name = provider::t::encode_expr(var.cidr)
}
module "vpc" {
  source = "./vpc"
  cidr   = var.cidr
}
${resource("aws_instance.web", "module.vpc.natgw_ids")}
output "natgw_ids" { value = module.vpc.natgw_ids }`,
  "vpc/main.tf": [
    'variable "cidr" {}\n',
    "locals {\n  vpc_id = try(aws_vpc_cidr.extra.vpc_id, aws_vpc.this.id)\n}\n",
    resource("aws_vpc.this", "var.cidr"),
    resource("aws_vpc_cidr.extra", "aws_vpc.this.id"),
    resource("aws_subnet.public", "local.vpc_id"),
    resource("aws_subnet.private", "local.vpc_id"),
    resource("aws_nat_gateway.this", "aws_subnet.public.id", "aws_vpc.this.id"),
    'output "natgw_ids" { value = aws_nat_gateway.this[*].id }',
  ].join(""),
};

/** Locals, a provider function and two levels of modules, with no resource. */
export const values = {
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
