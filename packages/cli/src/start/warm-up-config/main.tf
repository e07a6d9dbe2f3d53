# The build runs this, and saves the bytecode of the functions that it uses. So it holds what most configurations hold.
terraform {
  required_version = ">= 1.6"

  required_providers {
    aws       = { source = "hashicorp/aws", version = "~> 6.0" }
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}

provider "aws" {
  region = var.region
}

variable "region" {
  type    = string
  default = "eu-west-1"
}

data "aws_caller_identity" "this" {}

locals {
  name = format("%s-%03d", lower(replace(var.region, "_", "-")), 1)
  tags = merge({ Name = local.name, Owner = data.aws_caller_identity.this.account_id }, { Team = upper("ops") })
}

module "network" {
  source   = "./network"
  for_each = toset(["blue", "green"])

  zones      = { a = { size = 4 }, b = {} }
  tags       = local.tags
  depends_on = [terraform_data.host]
}

resource "terraform_data" "host" {
  count = 2
  input = {
    name    = "${local.name}-${count.index + 1}"
    id      = substr(sha256(md5(local.name)), 0, 8)
    zone    = ["a", "b"][count.index % 2]
    address = cidrhost("10.0.0.0/24", count.index * 2)
    area    = try(regex("^[0-9]+", var.region), regex("^[a-z]+", var.region))
  }
}

output "hosts" {
  description = "The hosts, as text."
  value       = provider::terraform::encode_expr(jsondecode(jsonencode(terraform_data.host[*].input)))
}

output "subnets" {
  value = { for name, network in module.network : name => network.subnets }
}
