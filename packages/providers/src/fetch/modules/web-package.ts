import type { ModulePackage } from "@tfwalk/core/config/modules/supply";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { digestOf } from "../checksum";
import { bodyOf, request } from "../http";
import { PackageBuilder } from "./archive";
import { answerLimit, packageLimit, type FetchContext } from "./context";
import { referredSource, type ArchiveFormat, type WebSource } from "./source";

export async function fetchArchive(
  source: WebSource,
  format: ArchiveFormat,
  context: FetchContext,
  signal: AbortSignal,
): Promise<ModulePackage> {
  const { label, checksum } = source;
  const limit = packageLimit(context);
  const archive = await bodyOf(await request(source, signal), limit, `The archive ${label}`);
  const digest = checksum && digestOf(checksum.algorithm, archive);
  if (digest !== checksum?.digest) {
    const detail = `${label} has the checksum ${digest ?? ""}, not the one in its source, so it was not used. Find out why it changed before you update ?checksum=.`;
    throw new Refusal("Module fails its checksum", detail);
  }
  const builder = new PackageBuilder(limit);
  await builder.unpack(archive, format);
  return builder;
}

/** An address that is no archive names the real source, in a header or in a `meta` element. */
export async function readReferral(source: WebSource, context: FetchContext, signal: AbortSignal): Promise<string> {
  const url = new URL(source.url);
  url.search += `${url.search === "" ? "" : "&"}terraform-get=1`;
  // A checksum says nothing of this answer, so it does not excuse plain HTTP.
  const response = await request({ url: url.href, checksum: undefined }, signal);
  const page = (await bodyOf(response, answerLimit(context), `The page ${source.label}`)).toString();
  const element = page.match(/<meta\s[^<>]{1,4096}>/gi)?.find((each) => /\sname=["']?terraform-get\b/i.test(each));
  const [, , content] = /\scontent=(["'])(.*?)\1/i.exec(element ?? "") ?? [];
  const location = response.headers.get("x-terraform-get") ?? content?.replaceAll("&amp;", "&");
  if (location === undefined)
    throw new Error(`${source.label} is not an archive, and does not say where the module is`);
  return referredSource(location, new URL(response.url));
}
