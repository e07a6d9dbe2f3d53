import type { Deployment, RootsResult } from "@tfwalk/library/index";
import type { Findings } from "../findings";
import { json, jsonDocument, jsonList, type Pieces } from "./document";

export function orderDocument({ graph, waves, links }: RootsResult, findings: Findings): Pieces {
  const deployments = waves.flat().map((name) => graph.getNodeAttributes(name));
  const dependenciesOf = (name: string): string[] => graph.outNeighbors(name).sort();
  return jsonDocument(
    {
      deployments: jsonList(deployments, (each) =>
        json({ ...deploymentShape(each), wave: each.wave, depends_on: dependenciesOf(each.name) }),
      ),
      waves: jsonList(waves, json),
      links: jsonList(links, ({ from, to, kind, subject, outputs, certain, range }) => {
        const cycle = graph.hasEdge(from, to) ? graph.getEdgeAttribute(from, to, "cycle") : undefined;
        return json({ from, to, kind, subject, outputs, certain, cycle, range });
      }),
    },
    findings,
  );
}

/** Every key is always there, since a CI matrix reads a missing one as an empty string or fails. */
export function deploymentShape(deployment: Deployment): object {
  const { name, directory, terragrunt, workspace, variableFiles, variables, backendFiles, backendConfig } = deployment;
  return {
    name,
    root: directory,
    terragrunt,
    workspace: workspace ?? null,
    var_files: variableFiles,
    variables,
    backend_files: backendFiles,
    backend_config: backendConfig,
  };
}
