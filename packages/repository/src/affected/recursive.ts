import { isWithin } from "@tfwalk/core/files/within";
import { appendTo } from "@tfwalk/core/lists";
import { hasErrors, warning, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { compareText } from "@tfwalk/hcl/values/text";
import { declarationsIn } from "../deployments/declarations";
import type { DeploymentId } from "../deployments/deployment";
import { ignoredByGit } from "../git/since";
import type { Deployment } from "../inspection/describe";
import { Inspector, type Inspection } from "../inspection/inspect";
import { Quotes } from "../inspection/quotes";
import {
  distinctGaps,
  inspectRepository,
  noDeployments,
  openRepository,
  type RepositoryOptions,
} from "../inspection/repository";
import { unknownOrigin, type Cause, type Origin } from "../pieces/cause";
import { listChanges, UNLISTED, type ChangeOptions, type Survey } from "../tracing/survey";
import { followLinks } from "./follow-links";
import { outcomesOf, type ChangedFile } from "./outcomes";
import { removalsIn, type RemovedDeployment } from "./removals";

export type AffectedRootsOptions = ChangeOptions & RepositoryOptions;

export interface AffectedRoot {
  /** Relative to the folder that was searched, as the file names in its causes are. */
  readonly directory: string;
  readonly causes: readonly Cause[];
}

export interface AffectedDeployment extends Deployment {
  readonly causes: readonly Cause[];
}

export interface AffectedRootsResult {
  /** False only where the change is known to reach no deployment, and to remove none. */
  readonly affected: boolean;
  /** Sorted. Where the changes could not be listed, every root module is here. */
  readonly roots: readonly AffectedRoot[];
  /** Sorted by name. A root module has one for each that tfwalk.hcl declares, or else just one. */
  readonly deployments: readonly AffectedDeployment[];
  /** The folders that lost their last configuration file. */
  readonly removed: readonly string[];
  /** Sorted by name. With `files`, any folder in `removed` may have been one, and a dropped declaration is not seen. */
  readonly removedDeployments: readonly RemovedDeployment[];
  /** Every changed file, sorted. */
  readonly files: readonly ChangedFile[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

export interface TracedRepository {
  readonly result: AffectedRootsResult;
  /** Undefined where the changes could not be listed. */
  readonly survey: Survey | undefined;
  /** For each affected deployment but a Terragrunt stack, which has nothing to compare and only a gap. */
  readonly origins: ReadonlyMap<DeploymentId, readonly Origin[]>;
}

/** The deployments under a folder that a change reaches. */
export async function affectedRoots(name: string, options: AffectedRootsOptions): Promise<AffectedRootsResult> {
  return (await traceRepository(name, options)).result;
}

export async function traceRepository(name: string, options: AffectedRootsOptions): Promise<TracedRepository> {
  const { files, since, threads, ...settings } = options;
  const folder = openRepository(name, settings);
  if (folder.failure !== undefined) {
    const nothing = { roots: [], deployments: [], removed: [], removedDeployments: [], files: [], gaps: [] };
    const result = { affected: true, ...nothing, diagnostics: [folder.failure] };
    return { result, survey: undefined, origins: new Map() };
  }
  const { listing, diagnostics: ofChanges } = listChanges(folder, { files, since });
  const inspector = new Inspector({ directory: folder.directory, settings, listing }, folder.files);
  const { checkout, survey } = inspector;
  const { inside, all, scan } = await inspectRepository(inspector, { threads });

  const followed = survey && followLinks(all, survey);
  const unseen = survey === undefined ? new Set() : new Set(ignoredFolders(survey, inside));
  const quotes = new Quotes(checkout);
  const originsOf = (member: Inspection): readonly Origin[] =>
    followed === undefined ? [unknownOrigin(UNLISTED)] : (followed.origins.get(member) ?? []);
  const deployments = inside.flatMap((member) => {
    const origins = originsOf(member);
    return origins.length === 0
      ? []
      : [{ ...member.deployment, causes: origins.map(({ cause }) => quotes.of(cause, member.id)) }];
  });
  const reports = inside.map((member) => {
    const { id, failure, tracing, deployment } = member;
    const ofLinks = followed?.reportOn(member);
    const gaps = [
      ...(originsOf(member).length > 0 ? member.gaps : []),
      ...(tracing?.gaps ?? []),
      ...(ofLinks?.gaps ?? []),
      ...(unseen.has(id.path) ? [ignoredGap(deployment)] : []),
    ];
    // One broken root module must not stop the others from being deployed, so its own job is left to fail.
    const ofLoad =
      failure === undefined
        ? []
        : [warning("Root module does not load", `Any change counts for ${id.name}. ${failure}`)];
    return {
      gaps: gaps.map((gap) => quotes.of(gap, id)),
      diagnostics: [...ofLoad, ...(ofLinks?.diagnostics ?? []).map((each) => quotes.of(each, id))],
    };
  });
  const removals = survey && (await removalsIn(survey, scan));
  const { folders: removed = [], deployments: removedDeployments = [] } = removals ?? {};
  const outcomes = survey && removals && outcomesOf(survey, inside, removals);
  const isEmpty = scan.modules.size + scan.units.length + scan.stacks.length + removed.length + inside.length === 0;
  const diagnostics = [
    ...ofChanges,
    ...declarationsIn(checkout).diagnostics,
    ...scan.diagnostics,
    ...(isEmpty ? noDeployments(name, checkout) : []),
    ...reports.flatMap((report) => report.diagnostics),
    ...(removals?.diagnostics ?? []),
  ];
  const isOpen = hasErrors(diagnostics) || outcomes?.files.some(({ outcome }) => outcome === "untraced") === true;
  const result = {
    affected: deployments.length + removedDeployments.length > 0 || isOpen,
    roots: rootsOf(deployments),
    deployments,
    removed,
    removedDeployments,
    files: outcomes?.files ?? [],
    diagnostics,
    gaps: distinctGaps([...(outcomes?.gaps ?? []), ...reports.flatMap(({ gaps }) => gaps)]),
  };
  const comparable = inside.filter(({ isStack }) => !isStack);
  const origins = comparable.map((member) => [member.id, followed?.origins.get(member) ?? []] as const);
  return { result, survey, origins: new Map(origins.filter(([, { length }]) => length > 0)) };
}

function rootsOf(deployments: readonly AffectedDeployment[]): AffectedRoot[] {
  const byFolder = new Map<string, AffectedDeployment[]>();
  for (const deployment of deployments) appendTo(byFolder, deployment.directory, deployment);
  const keyOf = ({ detail, range }: Cause): string => `${detail} ${range?.filename ?? ""} ${range?.startOffset ?? ""}`;
  const roots = Array.from(byFolder, ([directory, own]) => {
    const causes = own.flatMap((deployment) => deployment.causes);
    return {
      directory,
      causes: own.length === 1 ? causes : [...new Map(causes.map((cause) => [keyOf(cause), cause])).values()],
    };
  });
  return roots.sort((left, right) => compareText(left.directory, right.directory));
}

function ignoredFolders({ earlier }: Survey, members: readonly Inspection[]): string[] {
  const repository = earlier?.revision?.repository;
  if (repository === undefined) return [];
  return ignoredByGit(
    repository,
    members.map(({ id }) => id.path).filter((path) => path !== repository && isWithin(repository, path)),
  );
}

function ignoredGap({ directory }: Deployment): Gap {
  return {
    kind: "outside-repository",
    subject: directory,
    detail: "Git ignores this folder, so a change there is not seen.",
  };
}
