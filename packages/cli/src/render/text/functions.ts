import type { FunctionReport } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { abridged, columnWidth, groupBy, heading, indented, place, sections } from "./layout";

const SITES_SHOWN = 3;

/** For a plan: which provider configuration serves which function. */
export function* supplierLines(functions: readonly FunctionReport[], full: boolean): Iterable<Line> {
  if (functions.length > 0) yield heading("Provider functions");
  for (const served of bySupplier(functions)) {
    yield `  ${supplierOf(served[0])} serves`;
    const width = columnWidth(served.map(({ name }) => name));
    for (const report of served) yield [`    ${report.name.padEnd(width)}  `, styled("dim", sitesOf(report, full))];
  }
}

export function functionCatalogLines(functions: readonly FunctionReport[], full: boolean): Iterable<Line> {
  return sections(
    bySupplier(functions).flatMap((served) => [
      [[styled("bold", supplierOf(served[0]))]],
      ...served.map((report) => entryLines(report, full)),
    ]),
  );
}

function entryLines(report: FunctionReport, full: boolean): Line[] {
  const { name, signature, description = "" } = report;
  const parameters = signature?.slice(signature.indexOf("(")) ?? " (signature not available)";
  return [
    ["  ", styled("cyan", name), parameters],
    ...indented(description, "    "),
    ["    ", styled("dim", sitesOf(report, full))],
  ];
}

function bySupplier(functions: readonly FunctionReport[]): [FunctionReport, ...FunctionReport[]][] {
  return [...groupBy(functions, ({ supplier }) => supplier).values()];
}

function supplierOf({ supplier, runtime }: FunctionReport): string {
  return `${supplier} (${runtime})`;
}

function sitesOf({ callSites }: FunctionReport, full: boolean): string {
  const places = [...new Set(callSites.map(place))];
  return places.length === 0 ? "not called" : `called at ${abridged(places, full ? Infinity : SITES_SHOWN)}`;
}
