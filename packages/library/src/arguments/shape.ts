import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { startRun } from "@tfwalk/hcl/run-clock";

// Many callers have no types. An argument that was passed over in silence would give the answer to another question.

/** What an argument must be. `expected` ends the sentence "It must be ...". */
export interface Shape {
  readonly expected: string;
  fits(value: unknown): boolean;
}

/** One shape for each option, so that a new option fails to compile until it has one. */
export type Shapes<Options> = Readonly<Record<keyof Options, Shape>>;

export function shape(expected: string, fits: Shape["fits"]): Shape {
  return { expected, fits };
}

export const text = shape("a string", isText);
export const flag = shape("true or false", (value) => typeof value === "boolean");
export const number = shape("a number", (value) => typeof value === "number");
export const callback = shape("a function", (value) => typeof value === "function");
export const record = shape("an object", isRecord);
export const texts = shape("an array of strings", (value) => Array.isArray(value) && value.every(isText));

export function isText(value: unknown): value is string {
  return typeof value === "string";
}

/** Not an array, a Map, a URL or a promise. It goes by the tag, since jest runs tests in a realm of their own. */
export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

export function checkArgument(name: string, value: unknown, wanted: Shape): void {
  if (!wanted.fits(value)) throw new TypeError(`${name} must be ${wanted.expected}.`);
}

/** Every option may be undefined. Each function of the library calls this first, so its run starts here. */
export function checkOptions(owner: string, options: unknown, shapes: Readonly<Record<string, Shape>>): void {
  startRun();
  if (!isRecord(options)) throw new TypeError(`The options of ${owner} must be an object.`);
  for (const [name, value] of Object.entries(options)) {
    const wanted = Object.hasOwn(shapes, name) ? shapes[name] : undefined;
    if (wanted === undefined) {
      const names = Object.keys(shapes);
      const advice = didYouMean(name, names) || ` It has ${names.join(", ")}.`;
      throw new TypeError(`${owner} has no option "${name}".${advice}`);
    }
    if (value !== undefined) checkArgument(`The option ${name} of ${owner}`, value, wanted);
  }
}
