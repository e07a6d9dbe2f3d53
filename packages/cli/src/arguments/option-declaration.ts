export interface OptionDeclaration {
  readonly description: string;
  /** What the help calls its value; a switch has none. The shell completes a `FILE` or a `DIR`. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly short?: string;
  /** The words that follow its value are values too. */
  readonly takesMany?: boolean;
}
