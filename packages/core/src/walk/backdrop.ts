import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Environment } from "@tfwalk/hcl/eval/scope";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Config } from "../config/model";
import { readOptionFile } from "../files/source";
import { Mocks } from "../mocks/mocks";
import { readMocks } from "../mocks/read";
import { applyMoves, type MovedState } from "../state/moves";
import { readState } from "../state/read";

/** A path, relative to the working directory, or the text itself. */
export type FileInput = string | { readonly filename: string; readonly text: string };

export interface Backdrop {
  readonly state: MovedState | undefined;
  readonly storedOutputs: ReadonlyMap<string, Value>;
  readonly mocks: Mocks;
  readonly diagnostics: readonly Diagnostic[];
}

/** Reads what stands in for the real world: a state and a mock file. */
export function readBackdrop(
  config: Config,
  environment: Environment,
  options: { readonly state?: FileInput | undefined; readonly mock?: FileInput | undefined },
): Backdrop {
  const diagnostics: Diagnostic[] = [];
  const unlessFailed = <T extends object>(result: T | Diagnostic | undefined): T | undefined => {
    if (result === undefined || !("severity" in result)) return result;
    diagnostics.push(result);
    return undefined;
  };
  const open = (input: FileInput | undefined, limit: "fileSize" | "readSize"): SourceFile | undefined => {
    if (typeof input === "string") return unlessFailed(readOptionFile(config, input, limit));
    return input && new SourceFile(input.filename, input.text);
  };
  const [stateFile, mockFile] = [open(options.state, "readSize"), open(options.mock, "fileSize")];
  const stored = stateFile && unlessFailed(readState(stateFile, config.limits));
  const state = stored && applyMoves(stored.instances, config);
  const mocked = mockFile && readMocks(mockFile, config, environment);
  return {
    state,
    storedOutputs: stored?.outputs ?? new Map(),
    mocks: mocked?.mocks ?? new Mocks(),
    diagnostics: [...diagnostics, ...(state?.diagnostics ?? []), ...(mocked?.diagnostics ?? [])],
  };
}
