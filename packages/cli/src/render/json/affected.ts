import type { AffectedResult, AffectedRootsResult, Cause } from "@tfwalk/library/index";
import { exitStatus, type Findings } from "../../session/findings";
import { json, jsonDocument, jsonList, type Pieces } from "./document";

export function affectedDocument({ affected, causes, nodes, outputs }: AffectedResult, findings: Findings): Pieces {
  const indexes = new Map(causes.map((cause, index) => [cause, index]));
  return jsonDocument(
    {
      affected: [json(affected)],
      outputs: [json(outputs)],
      causes: jsonList(causes, (cause) => json(causeShape(cause))),
      nodes: jsonList(nodes, ({ id, kind, address, module, removed, cause, via }) =>
        json({ id, kind, address, module, removed, cause: indexes.get(cause), via }),
      ),
    },
    findings,
  );
}

export function rootsDocument({ roots, removed }: AffectedRootsResult, findings: Findings): Pieces {
  const causes = roots.flatMap(({ directory, causes }) => causes.map((cause) => ({ directory, cause })));
  return jsonDocument(
    {
      affected: [json(roots.length > 0 || exitStatus(findings) !== 0)],
      roots: jsonList(roots, ({ directory }) => json(directory)),
      removed: jsonList(removed, json),
      causes: jsonList(causes, ({ directory, cause }) => json({ root: directory, ...causeShape(cause) })),
    },
    findings,
  );
}

function causeShape({ kind, file, detail, range }: Cause): object {
  return { kind, file, detail, range };
}
