import type { Checks } from "./checks";
import type { Modules } from "./modules";
import type { Outputs } from "./outputs";
import type { Providers } from "./providers/providers";
import type { Resources } from "./resources/resources";
import type { Scopes } from "./scope/scopes";
import type { Variables } from "./variables";

/** The parts of one walk. A node picks the ones that it needs. */
export interface WalkContext {
  readonly scopes: Scopes;
  readonly variables: Variables;
  readonly outputs: Outputs;
  readonly modules: Modules;
  readonly resources: Resources;
  readonly checks: Checks;
  readonly providers: Providers;
}
