import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { unmarkDeep } from "@tfwalk/hcl/values/marking";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import { formatProviderSource } from "../../addresses/provider";
import type { CurrentObject, ProviderAnswer, ResourceProvider } from "../../providers/resources";
import type { ValuePath } from "../../schemas/parts";
import type { BlockSchema } from "../../schemas/schema";
import { movesBetweenTypes, type StoredInstance } from "../../state/state";
import { problemAt } from "../providers/problems";
import type { ProviderInstance } from "../providers/provider-instance";
import { withStoredMarks } from "./schema-only";

/** Ends the questions about one instance, whose provider rejected it or could not answer. */
export class NoAnswer extends Error {
  /** Undefined after a rejection. */
  readonly reason: string | undefined;

  constructor(reason: string | undefined) {
    super("The provider gave no result.");
    this.reason = reason;
  }
}

/** The questions to a provider about one instance, and the diagnostics of its answers. */
export class ProviderTalk {
  readonly resources: ResourceProvider;
  /** It is a plugin, and not one of tfwalk's own. */
  readonly isRemote: boolean;
  readonly diagnostics: Diagnostic[] = [];
  readonly #place: (path: ValuePath | undefined) => Range | undefined;
  readonly #hidesMessages: boolean;

  /** With `holdsSecret`, what the provider says may repeat one. */
  constructor(
    { supplier, hidesMessages }: ProviderInstance,
    resources: ResourceProvider,
    place: (path: ValuePath | undefined) => Range | undefined,
    holdsSecret: boolean,
  ) {
    this.resources = resources;
    this.isRemote = !supplier.embedded;
    this.#place = place;
    this.#hidesMessages = hidesMessages || holdsSecret;
  }

  /** Throws NoAnswer where there is no result. */
  resultOf<Result>(answer: ProviderAnswer<Result>): Result {
    if (answer.kind === "undecided") throw new NoAnswer(answer.reason);
    for (const problem of answer.diagnostics) {
      const diagnostic = problemAt(problem, this.#place(problem.path), this.#hidesMessages);
      // Each plan of one instance repeats its warnings.
      const isRepeat = ({ summary, detail }: Diagnostic): boolean =>
        summary === diagnostic.summary && detail === diagnostic.detail;
      if (!this.diagnostics.some(isRepeat)) this.diagnostics.push(diagnostic);
    }
    if (answer.kind === "errors") throw new NoAnswer(undefined);
    return answer.result;
  }

  /** A stored object in the form of its type's current schema. */
  async upgrade(stored: StoredInstance, schema: BlockSchema): Promise<CurrentObject> {
    const { address, movedFrom = address, schemaVersion: version, attributes, provider } = stored;
    const bytes = stored.private === undefined ? undefined : Buffer.from(stored.private, "base64");
    const object = { type: movedFrom.resource.type, version, attributes, private: bytes };
    const current = this.resultOf(
      await (movesBetweenTypes(stored)
        ? this.resources.moveState(
            { ...object, provider: formatProviderSource(provider.source) },
            address.resource.type,
          )
        : this.resources.upgradeState(object)),
    );
    return { value: withStoredMarks(schema, current.value, stored), private: current.private ?? bytes };
  }
}

export function unmarked(object: MappingValue): MappingValue {
  return unmarkDeep(object) as MappingValue;
}
