import type * as model from "./model";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Block, Body } from "@tfwalk/hcl/syntax/ast";
import { SkimmedAttribute } from "@tfwalk/hcl/syntax/skimmed";
import { formatProviderReference } from "../addresses/provider";
import { formatResource } from "../addresses/resource";
import { onlyAttributes, readContent } from "../decoding/content";
import type { Decoder } from "../decoding/decoder";
import { decodeAction } from "./blocks/actions";
import { decodeCheck } from "./blocks/check";
import { decodeImport } from "./blocks/import";
import { checkLanguage } from "./blocks/language";
import { decodeModuleCall } from "./blocks/module-call";
import { decodeOutput } from "./blocks/output";
import { decodeProvider } from "./blocks/provider";
import { decodeMove, decodeRemoval } from "./blocks/refactoring";
import { decodeRequirements } from "./blocks/requirements";
import { decodeResource } from "./blocks/resource";
import { fileSchema } from "./blocks/schema";
import { Settings } from "./blocks/settings";
import { decodeVariable } from "./blocks/variable";
import {
  actionKind,
  declare,
  localKind,
  moduleCallKind,
  outputKind,
  providerKind,
  resourceKind,
  variableKind,
} from "./declarations";

const neverOverridden = new Map([
  ["check", "Can't override check blocks"],
  ["import", "Cannot override 'import' blocks"],
  ["language", "Language selections in override file"],
  ["moved", "Cannot override 'moved' blocks"],
  ["removed", "Cannot override 'Removed' blocks"],
]);

/** Gathers the declarations of one folder. Its override files must be added after the others. */
export class ModuleDraft {
  readonly #declared = {
    variables: new Map<string, model.Variable>(),
    locals: new Map<string, model.Local>(),
    outputs: new Map<string, model.Output>(),
    resources: new Map<string, model.Resource>(),
    moduleCalls: new Map<string, model.ModuleCall>(),
    providers: new Map<string, model.ProviderBlock>(),
    requiredProviders: new Map<string, model.ProviderRequirement>(),
    actions: new Map<string, model.Action>(),
    checks: new Map<string, model.Check>(),
    imports: new Array<model.Import>(),
    moves: new Array<model.Move>(),
    removals: new Array<model.Removal>(),
  };
  readonly #settings = new Settings();
  readonly #gaps: Gap[] = [];

  addFile(body: Body, decoder: Decoder): void {
    const { blocks } = readContent(body, fileSchema, decoder);
    blocks.forEach((block) => {
      const refusal = decoder.isOverride ? neverOverridden.get(block.type) : undefined;
      if (refusal === undefined) this.#addBlock(block, decoder);
      else decoder.error(refusal, `Move this ${block.type} block to a file that is not an override.`, block.range);
    });
    for (const gap of decoder.gaps) this.#gaps.push(gap);
  }

  finish(facts: Pick<model.Module, "directory" | "filenames" | "files" | "incomplete" | "libraries">): model.Module {
    const { backend, encryption } = this.#settings;
    return { ...facts, ...this.#declared, backend, encryption, gaps: this.#gaps };
  }

  #addBlock(block: Block, decoder: Decoder): void {
    const declared = this.#declared;
    const label = block.labels[0] ?? "";
    switch (block.type) {
      case "variable":
        declare(declared.variables, variableKind, label, decodeVariable(block, decoder), block, decoder);
        break;
      case "output":
        declare(declared.outputs, outputKind, label, decodeOutput(block, decoder), block, decoder);
        break;
      case "module":
        declare(declared.moduleCalls, moduleCallKind, label, decodeModuleCall(block, decoder), block, decoder);
        break;
      case "resource":
      case "data":
      case "ephemeral":
        this.#addResource(
          decodeResource(block, block.type === "resource" ? "managed" : block.type, decoder),
          block,
          decoder,
        );
        break;
      case "locals":
        this.#addLocals(block, decoder);
        break;
      case "provider":
        this.#addProvider(block, decoder);
        break;
      case "check":
        this.#addCheck(block, decoder);
        break;
      case "terraform":
        this.#addSettings(block, decoder);
        break;
      case "import":
        append(declared.imports, decodeImport(block, decoder));
        break;
      case "moved":
        append(declared.moves, decodeMove(block, decoder));
        break;
      case "removed":
        append(declared.removals, decodeRemoval(block, decoder));
        break;
      case "language":
        checkLanguage(block, decoder);
        break;
      case "action": {
        const action = decodeAction(block, decoder);
        declare(declared.actions, actionKind, action.address, action, block, decoder);
        break;
      }
      case "required_providers":
        decoder.error("Invalid required_providers block", "Move this block inside a terraform block.", block.range);
    }
  }

  #addResource(resource: model.Resource, block: Block, decoder: Decoder): void {
    declare(this.#declared.resources, resourceKind, formatResource(resource.address), resource, block, decoder);
  }

  #addLocals(block: Block, decoder: Decoder): void {
    onlyAttributes(block.body, decoder).forEach((value) => {
      const { name, range } = value;
      // The parser has read a native name as an identifier already.
      if (!(value instanceof SkimmedAttribute)) decoder.checkName(name, "local value name", range);
      declare<model.Local>(
        this.#declared.locals,
        localKind,
        name,
        { kind: "local", name, value, range, extent: range },
        block,
        decoder,
      );
    });
  }

  #addProvider(block: Block, decoder: Decoder): void {
    const provider = decodeProvider(block, decoder);
    const name = formatProviderReference(provider);
    const declared = this.#declared.providers;
    // A default configuration exists even with no block, so an override of it needs no original.
    if (provider.alias === undefined && !declared.has(name)) declared.set(name, provider);
    else declare(declared, providerKind, name, provider, block, decoder);
  }

  #addCheck(block: Block, decoder: Decoder): void {
    const check = decodeCheck(block, decoder);
    const { name, range, data } = check;
    const first = this.#declared.checks.get(name);
    if (first !== undefined) {
      decoder.duplicate(
        { code: "duplicate-check-configuration", text: `Duplicate check "${name}" configuration` },
        `A declaration of check.${name}`,
        first.range,
        range,
      );
      return;
    }
    this.#declared.checks.set(name, check);
    if (data !== undefined) this.#addResource(data, block, decoder);
  }

  #addSettings(block: Block, decoder: Decoder): void {
    const requirements = this.#settings.add(block, decoder).flatMap((nested) => decodeRequirements(nested, decoder));
    for (const requirement of requirements) this.#declared.requiredProviders.set(requirement.name, requirement);
  }
}

function append<T>(list: T[], item: T | undefined): void {
  if (item !== undefined) list.push(item);
}
