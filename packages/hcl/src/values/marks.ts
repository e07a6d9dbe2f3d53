/** A set of marks, as bits: join with `|`. */
export type Marks = number;

export const NO_MARKS = 0;
export const SENSITIVE = 1;
export const EPHEMERAL = 2;
/** Read back from an argument whose provider may convert it, or call it sensitive. */
export const AS_WRITTEN = 4;
/** Read from a state, for an object that its provider may yet change or replace. */
export const AS_STORED = 8;
/** Its name suggests a secret. It is hidden like one, but causes none of the errors that a sensitive value does. */
export const LIKELY_SECRET = 16;
/** Its type is copied from a secret, so the names of its attributes are hidden. It is no secret in any other way. */
export const SECRET_TYPE = 1024;

/** The marks that OpenTofu has too, and that make some uses of a value an error. */
export const DECLARED_SECRET = SENSITIVE | EPHEMERAL;
/** The marks that keep a value out of all output. */
export const SECRET = DECLARED_SECRET | LIKELY_SECRET;

// The marks below say what is uncertain about the form of one value whose real type only a schema has. Unlike the
// others they do not pass to what is computed from it. `inexact.ts` sets them.

/** A string that may be the number or bool that it spells, or the other way round. */
export const MAY_BE_RETYPED = 32;
/** A tuple that may be a list, or an object that may be a map. */
export const MAY_BE_RESHAPED = 64;
/** A sequence that may be a set. */
export const MAY_BE_SET = 128;
/** As a set, it would have another order or fewer elements. */
export const MAY_BE_SORTED = 256;
/** A list or tuple whose order is unknown. */
export const UNORDERED = 512;

export const INEXACT = MAY_BE_RETYPED | MAY_BE_RESHAPED | MAY_BE_SET | MAY_BE_SORTED | UNORDERED;
