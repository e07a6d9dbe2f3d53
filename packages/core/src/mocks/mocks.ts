import type { InstanceAddress, ModuleStep } from "../addresses/instance";
import { formatProviderSource, type ProviderSource } from "../addresses/provider";
import type { ResourceAddress } from "../addresses/resource";
import { Overrides, type MockValues } from "./overrides";

/** The provider configuration that a resource uses. */
export interface UsedProvider {
  readonly source: ProviderSource;
  readonly alias: string | undefined;
  /** The path of the module that holds its block; empty for the root. */
  readonly module: string;
}

/** The mocks of one `mock_provider` block, or those outside of any. */
export class MockLayer {
  readonly overrides = new Overrides();
  /** By `MODE TYPE`. */
  readonly defaults = new Map<string, MockValues>();

  defaultsOf({ mode, type }: ResourceAddress): MockValues | undefined {
    return this.defaults.size === 0 ? undefined : this.defaults.get(`${mode} ${type}`);
  }
}

export interface MockProvider {
  readonly name: string;
  /** Undefined where the root module does not say which provider has this name. */
  readonly source: ProviderSource | undefined;
  readonly alias: string | undefined;
  readonly layer: MockLayer;
}

/** What stands in for providers and modules. */
export class Mocks {
  readonly file = new MockLayer();
  readonly providers: MockProvider[] = [];
  /** What a tool around the root module knows, such as the outputs of another root. */
  readonly preset = new Overrides();

  /** As in `tofu test`, one block gives all the values: the first that applies, in the order below. */
  valuesFor(instance: InstanceAddress, provider: UsedProvider | undefined): MockValues | undefined {
    if (this.providers.length + this.file.defaults.size === 0)
      return this.file.overrides.find(instance) ?? this.preset.find(instance);
    const { resource } = instance;
    const own = this.providers.find((mock) => provider === undefined || standsFor(mock, provider))?.layer;
    return (
      this.file.overrides.find(instance) ??
      own?.overrides.find(instance) ??
      (resource && (own?.defaultsOf(resource) ?? this.file.defaultsOf(resource))) ??
      this.preset.find(instance)
    );
  }

  outputsFor(module: readonly ModuleStep[]): MockValues | undefined {
    let values = this.file.overrides.find({ module });
    for (const { layer } of this.providers) values ??= layer.overrides.find({ module });
    return values;
  }
}

/** A mock takes the place of one configuration of the root module, wherever that is inherited or passed. */
function standsFor(mock: MockProvider, { source, alias, module }: UsedProvider): boolean {
  if (module !== "" || alias !== mock.alias) return false;
  if (mock.source === undefined) return source.type === mock.name;
  return formatProviderSource(source) === formatProviderSource(mock.source);
}
