/** The MessagePack extension of an unknown that carries a map of refinements. */
export const REFINED = 12;

export const REFINEMENT_KEYS = { isNull: 1, prefix: 2, lower: 3, upper: 4, minLength: 5, maxLength: 6 } as const;

/** OpenTofu rejects an unknown whose refinements are long. */
export const MAX_PREFIX_BYTES = 255;
