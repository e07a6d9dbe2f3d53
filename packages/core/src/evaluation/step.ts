/** `skipped` follows a failed dependency, and `cancelled` a halt or an abort. */
export type StepStatus = "done" | "failed" | "skipped" | "cancelled";

export interface Step {
  readonly id: string;
  readonly kind: string;
  readonly address: string;
  readonly module: string;
  readonly bookkeeping: boolean;
  readonly wave: number;
  readonly status: StepStatus;
}
