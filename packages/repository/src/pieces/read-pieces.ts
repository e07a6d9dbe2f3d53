import { basename } from "node:path";
import { fileSchema, literalsSchema } from "@tfwalk/core/config/blocks/schema";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import type { Checkout } from "../checkout/checkout";
import { LOCK_FILE } from "../files/paths";
import { configurationPieces, lockPieces, variablePieces, type Piece } from "./pieces";

const ofBodies = new WeakMap<Body, readonly Piece[]>();

/** The pieces of a configuration, variable or lock file. Undefined where it cannot be read or parsed. */
export function readPieces(checkout: Checkout, path: string): readonly Piece[] | undefined {
  const isConfiguration = isConfigurationFile(path);
  const { body, diagnostics } = checkout.parse(path, isConfiguration ? fileSchema : literalsSchema);
  if (body === undefined || hasErrors(diagnostics)) return undefined;
  const split = isConfiguration ? configurationPieces : basename(path) === LOCK_FILE ? lockPieces : variablePieces;
  const pieces = ofBodies.get(body) ?? split(body);
  ofBodies.set(body, pieces);
  return pieces;
}
