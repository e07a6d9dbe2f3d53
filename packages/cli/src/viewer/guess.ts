/** The note on a link between root modules that is not certain. */
export const GUESS = "This link is a guess.";

/** Whether nothing but guesses stands behind an edge. */
export function isGuess({ reasons }: { readonly reasons: readonly { readonly note?: string | undefined }[] }): boolean {
  return reasons.length > 0 && reasons.every(({ note }) => note === GUESS);
}
