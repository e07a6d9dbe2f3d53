export type * from "../reports/result";
