import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { SaveResult } from "@tfwalk/providers/schema/save";
import type { SupplierOptions } from "@tfwalk/providers/suppliers";
import type { Config } from "./load";

/** Writes `tfwalk.schema.json` into the configuration's folder. */
export async function saveProviderSchemas(config: Config, options: SupplierOptions): Promise<SaveResult> {
  const { modelOf } = await import("./load");
  const { saveSchemas } = await import("@tfwalk/providers/schema/save");
  return cloneable(await saveSchemas(modelOf(config), options));
}
