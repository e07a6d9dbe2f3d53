import { error, warning, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { lazy } from "@tfwalk/hcl/lazy";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { formatChildModule } from "../../addresses/instance";
import type { LoadContext } from "../context";
import type { Config, Module, ModuleCall, ModuleTree } from "../model";
import { emptyModule } from "../read-module";
import { StaticEvaluator } from "../static-scope";
import { checkCall } from "./check-call";
import { checkProviders, checkRestriction, restrictionOf } from "./check-providers";
import { checkConstantVariables } from "./constant-variables";
import { FetchedModules } from "./fetched";
import { Folders, ownVertices, type FolderFailure, type LoadedFolder } from "./folders";
import { readManifest, type Manifest } from "./manifest";
import { checkProviderInstances } from "./provider-instances";
import { requestOf, staleness, type ModuleRequest } from "./request";
import { currentModuleSupply } from "./supply";

type Loaded = Pick<Config, "root" | "modules" | "files" | "staticVariables" | "diagnostics" | "gaps">;

/** A module whose calls are being loaded. */
interface Frame {
  readonly tree: ModuleTree & { readonly children: Map<string, ModuleTree> };
  readonly folder: LoadedFolder;
  readonly parent: Frame | undefined;
  /** The names of the calls that lead here. */
  readonly names: readonly string[];
  /** The nearest call above that rules out provider blocks. */
  readonly restriction: Range | undefined;
}

/** The reason to give for a module whose call has an error. */
const FAILED = "could not be loaded";

/** Many roots may share one module, so this outlives a load. */
const called = new WeakSet<Module>();

export function loadTree(context: LoadContext, root: LoadedFolder, run: Pick<Config, "inputs" | "workspace">): Loaded {
  const supply = currentModuleSupply();
  const fetched = supply && new FetchedModules(context, supply);
  return new TreeLoader(fetched?.context ?? context, root, run, fetched).load();
}

class TreeLoader {
  readonly #context: LoadContext;
  readonly #root: LoadedFolder;
  readonly #folders: Folders;
  readonly #fetched: FetchedModules | undefined;
  readonly #manifest: () => Manifest;
  readonly #sources: StaticEvaluator;
  /** For what does not shape the tree, so that a plan may still supply its variables. */
  readonly #unsettled: StaticEvaluator;
  readonly #nothing = emptyModule("", false);
  readonly #modules = new Map<string, ModuleTree>();
  /** A block is met once for each call of its module, but its diagnostics are reported once. */
  readonly #diagnostics = new Map<string, Diagnostic>();
  readonly #gaps = new Map<ModuleCall, Gap>();
  readonly #checked = new Map<ModuleCall, Module>();
  #vertices = 0;
  /** Set once a limit is passed, so that no more modules are loaded. */
  #halted = false;

  constructor(
    context: LoadContext,
    root: LoadedFolder,
    run: Pick<Config, "inputs" | "workspace">,
    fetched: FetchedModules | undefined,
  ) {
    const { environment } = context;
    this.#context = context;
    this.#root = root;
    this.#fetched = fetched;
    this.#folders = new Folders(context, root, this.#report.bind(this), fetched);
    this.#manifest = lazy(() => {
      const manifest = readManifest(context);
      this.#report(manifest.diagnostics);
      return manifest;
    });
    this.#sources = new StaticEvaluator({ ...run, environment });
    this.#unsettled = new StaticEvaluator({ ...run, environment, unsetIsUnknown: true });
  }

  load(): Loaded {
    const { module } = this.#root;
    const root = { path: "", module, caller: undefined, children: new Map(), opaque: undefined, isRepeat: false };
    this.#modules.set(root.path, root);
    this.#enter({ tree: root, folder: this.#root, parent: undefined, names: [], restriction: undefined });
    return {
      root,
      modules: this.#modules,
      files: this.#context.files,
      staticVariables: this.#sources.rootVariables,
      diagnostics: [...this.#diagnostics.values()],
      gaps: [...this.#gaps.values()],
    };
  }

  #enter(frame: Frame): void {
    const { tree } = frame;
    this.#vertices += ownVertices(tree.module);
    if (!tree.module.incomplete) this.#report(checkProviderInstances(tree, this.#unsettled));
    if (tree.caller?.tree.module.incomplete === false) this.#report(checkConstantVariables(tree, this.#unsettled));
    for (const call of tree.module.moduleCalls.values()) this.#addChild(frame, call);
  }

  #addChild(parent: Frame, call: ModuleCall): void {
    const path = formatChildModule(parent.tree.path, call.name);
    const found = this.#halted ? FAILED : this.#find(parent, call, path);
    const module = typeof found === "string" ? this.#nothing : found.module;
    const opaque = typeof found === "string" ? found : undefined;
    const isRepeat = called.has(module);
    called.add(module);
    const tree = { path, module, caller: { tree: parent.tree, call }, children: new Map(), opaque, isRepeat };
    parent.tree.children.set(call.name, tree);
    this.#modules.set(path, tree);
    if (typeof found === "string") return;
    const restriction = restrictionOf(call) ?? parent.restriction;
    this.#check(parent.tree.module, call, module, restriction);
    this.#enter({ tree, folder: found, parent, names: [...parent.names, call.name], restriction });
  }

  /** The folder that a call names, or else why its module is opaque. */
  #find(parent: Frame, call: ModuleCall, path: string): LoadedFolder | string {
    const request = requestOf(parent.tree, call, this.#sources);
    if (!("address" in request)) {
      if (!parent.tree.module.incomplete) this.#report(request);
      return FAILED;
    }
    const { address } = request;
    const found =
      address.kind === "local"
        ? this.#folders.local(parent.folder, address.path)
        : this.#findRemote([...parent.names, call.name].join("."), request);
    if (typeof found === "string") return this.#warnOpaque(call, path, found);
    const diagnostic =
      "module" in found ? this.#pastLimit(parent, call, found) : { ...found.diagnostic, range: call.source.range };
    if (diagnostic !== undefined) this.#report([diagnostic]);
    return diagnostic === undefined && "module" in found ? found : FAILED;
  }

  /** What `init` installed wins, since that is what OpenTofu would use. */
  #findRemote(key: string, request: ModuleRequest): LoadedFolder | FolderFailure | string {
    const installed = this.#findInstalled(key, request);
    if (typeof installed !== "string" || this.#fetched === undefined) return installed;
    const fetched = this.#fetched.find(key, request);
    if ("reason" in fetched) return `could not be fetched (${fetched.reason})`;
    return "directory" in fetched ? this.#folders.installed(fetched.directory) : { ...fetched, isMissing: false };
  }

  #findInstalled(key: string, request: ModuleRequest): LoadedFolder | FolderFailure | string {
    const installed = this.#manifest().modules.get(key);
    if (installed === undefined || installed.directory === "") return "is not installed";
    const found = staleness(request, installed) ?? this.#folders.installed(installed.directory);
    return typeof found !== "string" && "isMissing" in found && found.isMissing ? "is not installed" : found;
  }

  #pastLimit(parent: Frame, call: ModuleCall, folder: LoadedFolder): Diagnostic | undefined {
    const { moduleDepth, vertices } = this.#context.limits;
    const depthLeft = moduleDepth - parent.names.length - 1;
    let diagnostic: Diagnostic | undefined;
    if (repeatsForEver(parent, call, folder)) {
      const detail = `This calls the module in ${folder.directory}, which leads back here without end. Change the source.`;
      diagnostic = error("Module calls itself", detail, call.source.range);
    } else if (depthLeft < 0) {
      diagnostic = limitExceeded("moduleDepth", moduleDepth, "The depth of this module call").at(call.range);
    } else if (this.#vertices + this.#folders.leastVertices(folder, depthLeft) > vertices) {
      diagnostic = limitExceeded("vertices", vertices, "With all that this module calls, the graph").at(call.range);
    }
    this.#halted = diagnostic !== undefined;
    return diagnostic;
  }

  #warnOpaque(call: ModuleCall, path: string, reason: string): string {
    if (!this.#gaps.has(call)) {
      const detail = `${path} ${reason}, so what it holds is left out and its outputs are unknown. Run tofu init or tofu get to fetch it.`;
      this.#gaps.set(call, { kind: "opaque-module", subject: path, detail, range: call.range });
      const summary = this.#fetched === undefined ? "Module not installed" : "Module not fetched";
      this.#report([warning(summary, detail, call.range)]);
    }
    return reason;
  }

  #check(parent: Module, call: ModuleCall, child: Module, restriction: Range | undefined): void {
    if (restriction !== undefined) this.#report(checkRestriction(restriction, child));
    if (parent.incomplete || child.incomplete || this.#checked.get(call) === child) return;
    this.#checked.set(call, child);
    this.#report(checkCall(call, child));
    this.#report(checkProviders(parent, call, child));
  }

  #report(diagnostics: Iterable<Diagnostic>): void {
    for (const diagnostic of diagnostics) {
      const { range, summary, detail } = diagnostic;
      this.#diagnostics.set([range?.filename, range?.startOffset, summary, detail].join("\n"), diagnostic);
    }
  }
}

/** A module may call itself through a computed source, since other arguments can end that. Literal sources cannot. */
function repeatsForEver(parent: Frame, call: ModuleCall, folder: LoadedFolder): boolean {
  let last: ModuleCall | undefined = call;
  for (
    let frame: Frame | undefined = parent;
    frame !== undefined && last?.source.kind === "string";
    frame = frame.parent
  ) {
    if (frame.folder.path === folder.path) return true;
    last = frame.tree.caller?.call;
  }
  return false;
}
