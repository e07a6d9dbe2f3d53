import { walk } from "@tfwalk/hcl/syntax/walk";
import { declarationsOf, expressionsOf } from "./expressions";
import { loadConfig } from "./load";

// Each place that takes an expression holds one name of its own, which starts with the use that it must be given.
const everyPlace = `
variable "v" {
  validation {
    condition     = var.v == local.walk_01
    error_message = local.walk_02
  }
}
locals { l = local.walk_03 }
provider "aws" {
  alias    = "each"
  for_each = local.load_04
  region   = local.walk_05
}
resource "aws_vpc" "r" {
  count      = local.walk_06
  provider   = aws.each[local.walk_07]
  depends_on = [local.walk_08]
  argument   = local.walk_09
  dynamic "nested" {
    for_each = local.walk_10
    content { a = local.walk_11 }
  }
  _ { count = local.walk_12 }
  connection { host = local.walk_13 }
  provisioner "local-exec" {
    command = local.walk_14
    connection { host = local.walk_15 }
  }
  lifecycle {
    ignore_changes       = [tags.load_16]
    replace_triggered_by = [aws_vpc.walk_17]
    prevent_destroy      = local.walk_18
    action_trigger {
      events    = [after_create]
      condition = local.trigger_41
      actions   = [action.aws_stop.a[local.trigger_42]]
    }
    precondition {
      condition     = local.walk_19
      error_message = local.walk_20
    }
    postcondition {
      condition     = local.walk_21
      error_message = local.walk_22
    }
  }
}
action "aws_stop" "a" {
  count = local.walk_43
  config { id = local.walk_44 }
}
module "m" {
  source     = local.load_23
  version    = local.load_24
  input      = local.argument_25
  depends_on = [local.walk_26]
  providers  = { aws = aws.each[local.walk_27] }
  lifecycle { enabled = local.walk_28 }
}
output "o" {
  value      = local.walk_29
  depends_on = [local.walk_30]
  precondition {
    condition     = local.walk_31
    error_message = local.walk_32
  }
}
check "c" {
  data "aws_vpc" "d" { id = local.walk_33 }
  assert {
    condition     = local.walk_34
    error_message = local.walk_35
  }
}
import {
  for_each = local.walk_36
  to       = module.m[local.walk_37].aws_vpc.r[local.walk_38]
  id       = local.walk_39
}
removed {
  from = aws_vpc.gone
  provisioner "local-exec" {
    when    = destroy
    command = self.walk_40
  }
}
`;

test("every expression of a module belongs to exactly one declaration, with its use", async () => {
  const { root } = await loadConfig({ files: { "main.tf": everyPlace }, env: {} });
  const found = [];
  for (const { syntax, use } of declarationsOf(root.module).flatMap(expressionsOf)) {
    walk(syntax, {
      expression({ kind, steps }) {
        const number = kind === "traversal" && /_\d\d$/.exec(steps[0].name)?.[0];
        if (number) found.push(use + number);
      },
    });
  }
  expect(found.sort()).toEqual(everyPlace.match(/(walk|load|argument|trigger)_\d\d/g).sort());
});
