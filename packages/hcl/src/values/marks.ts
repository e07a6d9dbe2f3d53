/** A set of marks, as bits: join with `|`. */
export type Marks = number;

export const NO_MARKS = 0;
export const SENSITIVE = 1;
export const EPHEMERAL = 2;
/** Read back from an argument whose provider may convert it, or call it sensitive. */
export const AS_WRITTEN = 4;

/** The marks that keep a value out of all output. */
export const SECRET = SENSITIVE | EPHEMERAL;
