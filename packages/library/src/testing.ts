import type { GraphMatchers } from "./testing/matchers";

export { edgesOf, type EdgeFilters } from "./testing/edges";
export { matchers, type GraphMatchers } from "./testing/matchers";

// The assertions of vitest extend this interface too.
declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- jest's types can be extended in no other way
  namespace jest {
    // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- it merges with jest's own
    interface Matchers<R> extends GraphMatchers<R> {}
  }
}
