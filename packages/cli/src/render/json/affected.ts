import type { AffectedResult, AffectedRootsResult, Cause } from "@tfwalk/library/index";
import { exitStatus, type Findings } from "../findings";
import { json, jsonDocument, jsonList, type Pieces } from "./document";
import { deploymentShape } from "./roots";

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

export function rootsDocument(result: AffectedRootsResult, findings: Findings): Pieces {
  const { affected, roots, deployments, removed, removedDeployments, files } = result;
  const causes = deployments.flatMap(({ name, directory, causes }) =>
    causes.map((cause) => ({ name, directory, cause })),
  );
  return jsonDocument(
    {
      affected: [json(affected || exitStatus(findings) !== 0)],
      roots: jsonList(roots, ({ directory }) => json(directory)),
      removed: jsonList(removed, json),
      deployments: jsonList(deployments, (deployment) => json(deploymentShape(deployment))),
      removed_deployments: jsonList(removedDeployments, ({ name, directory }) => json({ name, root: directory })),
      files: jsonList(files, ({ file, outcome, detail }) => json({ file, outcome, detail })),
      causes: jsonList(causes, ({ name, directory, cause }) =>
        json({ root: directory, deployment: name, ...causeShape(cause) }),
      ),
    },
    findings,
  );
}

function causeShape({ kind, file, detail, range }: Cause): object {
  return { kind, file, detail, range };
}
