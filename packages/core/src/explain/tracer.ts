import { limitExceeded } from "@tfwalk/hcl/limits";
import type { CallExpression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { SECRET } from "@tfwalk/hcl/values/marks";
import { quote } from "@tfwalk/hcl/values/quote";
import type { Value } from "@tfwalk/hcl/values/value";
import { inModule } from "../addresses/instance";
import { formatResource } from "../addresses/resource";
import { subjectOf } from "../addresses/subject";
import type { InstanceScope } from "../evaluation/instance-scope";
import { callSources, namedSource, resourceSource } from "./block-sources";
import { functionName } from "./calls";
import { keyOf, valueOf, type Frame, type Reader } from "./frame";
import { formatPath, isSettled, KEYS, type Path } from "./path";
import type { Source } from "./source";
import { variableSource, type RootSettings } from "./variable-sources";

/** A source, where a trace met it. */
export interface Traced {
  readonly source: Source;
  readonly address: string;
  /** Its value makes up a secret. */
  readonly isHidden: boolean;
}

/** Following a piece of syntax costs about as much as this many steps of evaluation. */
const STEPS_PER_PIECE = 10;

/** Finds where values come from, after a walk. It goes one level at a time, so a long chain needs no deep stack. */
export class Tracer {
  readonly #root: RootSettings;
  readonly #showSensitive: boolean;
  readonly #byKey = new Map<string, Traced>();
  readonly #inputs = new Map<Traced, readonly Traced[]>();
  #steps = 0;

  constructor(root: RootSettings, showSensitive: boolean) {
    this.#root = root;
    this.#showSensitive = showSensitive;
  }

  /** What a source reads directly. */
  inputsOf(traced: Traced): readonly Traced[] {
    const { explain, value, kind } = traced.source;
    // A schema makes an argument secret where it arrives, so what gives it carries no mark.
    const marks = kind === "resource" || kind === "data" ? value.deepMarks : value.marks;
    const inputs = this.#inputs.get(traced) ?? this.read(explain, traced.isHidden || (marks & SECRET) !== 0);
    this.#inputs.set(traced, inputs);
    return inputs;
  }

  /** What the expressions that `explain` follows read directly. */
  read(explain: Source["explain"], isHidden = false): Traced[] {
    const found = new Set<Traced>();
    const reader: Reader = {
      showSensitive: this.#showSensitive,
      spend: () => this.#spend(),
      reference: (traversal, path, frame) => {
        for (const source of this.#sourcesOf(traversal, path, frame)) found.add(this.#intern(source, frame));
      },
      call: (call, value, frame) => found.add(this.#intern(callSource(call, value, frame), frame)),
    };
    explain?.((scope) => ({ scope, reader, bindings: new Map(), isHidden }));
    return withoutImpliedKeys([...found]);
  }

  /** The unknowns that make any of `starts` unknown, and that no other unknown explains. */
  firstUnknowns(starts: readonly Traced[]): Traced[] {
    const reached = new Set(starts.filter(isUnknown));
    const first: Traced[] = [];
    for (const traced of reached) {
      const inputs = this.inputsOf(traced).filter(isUnknown);
      if (inputs.length === 0 || isUnknownByItself(traced.source)) first.push(traced);
      for (const input of inputs) reached.add(input);
    }
    return first;
  }

  #spend(): void {
    const { steps } = this.#root.config.limits;
    if ((this.#steps += STEPS_PER_PIECE) > steps) throw limitExceeded("steps", steps, "Tracing this value");
  }

  #intern(source: Source, { isHidden }: Frame): Traced {
    this.#spend();
    const address = source.name + formatPath(source.path);
    const call = source.kind === "function" ? [source.range?.filename, source.range?.startOffset] : [];
    const key = [address, source.path.at(-1) === KEYS, isHidden, ...call].join("\n");
    const traced = this.#byKey.get(key) ?? { source, address, isHidden };
    this.#byKey.set(key, traced);
    return traced;
  }

  #sourcesOf(traversal: Traversal, path: Path, frame: Frame): readonly Source[] {
    const { scope } = frame;
    const meaning = subjectOf(traversal);
    const valueAfter = (steps: number): Value | undefined =>
      valueOf({ ...traversal, steps: traversal.steps.slice(0, steps) }, frame);
    const listed = (source: Source | undefined): Source[] => (source === undefined ? [] : [source]);
    const plain = (name: string, value = valueAfter(1)): Source[] =>
      listed(value && { kind: "context", name, path: [], value });
    const firstStep = traversal.name + formatPath(path.slice(0, 1));
    if (meaning.kind === "context")
      return plain(meaning.name === "path" ? inModule(scope.instance.address, firstStep) : firstStep);
    if (isOutputName(traversal, scope)) {
      const names = typeof path[0] === "string" ? [path[0]] : [...scope.instance.outputs.keys()];
      return names.flatMap((name) => namedSource("output", name, path.slice(1), ownScope(scope)) ?? []);
    }
    if (meaning.kind === "malformed") return [];
    const { subject, consumed } = meaning;
    switch (subject.kind) {
      case "variable":
        return listed(variableSource(subject.name, path.slice(1), ownScope(scope), this.#root));
      case "local":
        return listed(namedSource("local", subject.name, path.slice(1), ownScope(scope)));
      case "resource":
        return listed(resourceSource(formatResource(subject.resource), path.slice(consumed), ownScope(scope)));
      case "module":
      case "module-output":
        return callSources(String(path[0]), path.slice(1), ownScope(scope), () => valueAfter(1));
      case "symbols":
        return plain(inModule(scope.instance.address, firstStep));
    }
  }
}

export function isUnknown({ source: { value, path } }: Traced): boolean {
  return !isSettled(value, path);
}

/** Without the names of the block and the loops that the reference stood in. */
function ownScope(scope: InstanceScope): InstanceScope {
  return scope.within(scope.instance);
}

/** An expression that is in no file may be given the outputs of its module under the name `output`. */
function isOutputName({ name }: Traversal, { names }: InstanceScope): boolean {
  return name === "output" && names.iterators?.has(name) === true;
}

/** A whole instance, or a nested block with no schema, is unknown whatever its arguments are. */
function isUnknownByItself({ mockable, name, value }: Source): boolean {
  const subject = value.origin?.subject ?? "";
  return (
    mockable !== undefined &&
    (mockable.path.length === 0 || subject.startsWith(`${name}.`) || subject.startsWith(`${name}[`))
  );
}

function callSource(call: CallExpression, value: Value, frame: Frame): Source {
  const [first] = call.args;
  const isShown = first !== undefined && (!frame.isHidden || frame.reader.showSensitive) && value.whollyKnown;
  const file = isShown ? keyOf(first, frame) : undefined;
  const argument = file !== undefined ? quote(String(file)) : first === undefined ? "" : "…";
  return { kind: "function", name: `${functionName(call)}(${argument})`, path: [], value, range: call.range };
}

/** To follow a collection's elements is to follow its keys too, so those need no entry of their own. */
function withoutImpliedKeys(found: readonly Traced[]): Traced[] {
  const isOfKeys = ({ source }: Traced): boolean => source.path.at(-1) === KEYS;
  const covered = new Set<string>();
  for (const traced of found) {
    const { name, path } = traced.source;
    const longest = path.length - (isOfKeys(traced) ? 2 : 0);
    for (let length = 0; length <= longest; length++) covered.add(name + formatPath(path.slice(0, length)));
  }
  return found.filter((traced) => !isOfKeys(traced) || !covered.has(traced.address));
}
