import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { stepName, traversalsIn } from "@tfwalk/core/decoding/names";
import { isDefinite, type Opened } from "../deployments/deployment";
import type { Origin } from "../pieces/cause";
import { piecesIn } from "../pieces/pieces";
import type { Walked } from "../symbolic/side";
import { spread } from "../tracing/spread";

/** A gap where nothing chooses the workspace, and the change reaches something that depends on it. */
export function workspaceGaps(opened: Opened, origins: readonly Origin[], before: Walked, after: Walked): Gap[] {
  const { checkout, config } = opened;
  const [earlier, now] = [before, after].map((side) => side.started.built && { ...side, built: side.started.built });
  const isChosen = checkout.settings.workspace !== undefined || config.workspace !== "default";
  if (isDefinite(opened) || isChosen || now === undefined) return [];
  const readers = [after, before]
    .flatMap((side) => [...side.config.modules.values()])
    .flatMap((tree) =>
      piecesIn(tree.module).flatMap((piece): Origin[] => {
        const use = traversalsIn(piece.syntax).find(
          (each) => ["terraform", "tofu"].includes(each.name) && stepName(each, 0) === "workspace",
        );
        return use ? [{ cause: { kind: "read", detail: "", range: use.range }, targets: piece.targetsIn(tree) }] : [];
      }),
    );
  if (readers.length === 0) return [];
  const reached = new Set(spread(origins, now, earlier).map(({ address }) => address));
  const shared = spread(readers, now, earlier).find(({ address }) => reached.has(address));
  if (shared === undefined) return [];
  const detail = `Only the default workspace is compared, and the change reaches ${shared.address}, which depends on the workspace.`;
  return [{ kind: "other-workspaces", subject: "terraform.workspace", detail, range: shared.cause.range }];
}
