// The part of the main entry point that explains unknowns and supplies them.
export { suggestMocks, type MocksResult, type MockStub, type Unmockable } from "./api/mocks";
export type { ValueSource } from "@tfwalk/core/explain/explanation";
export type { Explanation } from "./api/evaluator";
