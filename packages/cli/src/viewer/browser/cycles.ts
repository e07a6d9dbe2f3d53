import type { Edge, Vertex } from "./graph";

export interface Cycle {
  /** The loop that the diagnostic reports. Each step starts where the one before ends. */
  readonly steps: readonly Edge[];
  /** All the vertices that wait for each other, those of the loop first. */
  readonly members: readonly Vertex[];
}

/** The cycles that have a member among `vertices`. */
export function cyclesAmong(vertices: readonly Vertex[]): Cycle[] {
  const pending = new Set(vertices.filter(({ needs }) => needs.some(({ cycle }) => cycle)));
  return Array.from(pending, (first) => {
    const members = new Set([first]);
    for (const member of members) {
      pending.delete(member);
      for (const { cycle, from, to } of [...member.needs, ...member.neededBy]) if (cycle) members.add(from).add(to);
    }
    const sorted = [...members].sort((a, b) => (a.label < b.label ? -1 : 1));
    const steps = loopAmong(sorted);
    return { steps, members: [...new Set([...steps.map(({ from }) => from), ...sorted])] };
  });
}

function loopAmong(members: readonly Vertex[]): Edge[] {
  const stepFrom = ({ needs }: Vertex): Edge[] => needs.filter(({ isOnLoop }) => isOnLoop).slice(0, 1);
  const steps = new Set(members.flatMap(stepFrom).slice(0, 1));
  for (const { to } of steps) for (const next of stepFrom(to)) steps.add(next);
  return [...steps];
}
