import type * as model from "@tfwalk/core/config/model";
import { formatProviderReference, formatProviderSource } from "@tfwalk/core/addresses/provider";
import { formatReferenceable } from "@tfwalk/core/addresses/reference";
import { formatResource } from "@tfwalk/core/addresses/resource";
import { subjectOf } from "@tfwalk/core/addresses/subject";
import { addressesIn } from "@tfwalk/core/config/blocks/outline";
import { declarationsOf, expressionsOf } from "@tfwalk/core/config/expressions";
import { isOverrideFile } from "@tfwalk/core/config/filenames";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import { traversalsIn } from "@tfwalk/core/decoding/names";
import { Range } from "@tfwalk/hcl/diagnostics/range";
import { lazy } from "@tfwalk/hcl/lazy";
import type { Attribute, Block, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { plainAttribute, plainBody } from "@tfwalk/hcl/syntax/skimmed";
import type { Syntax } from "@tfwalk/hcl/syntax/walk";
import { formatType } from "@tfwalk/hcl/values/type-text";
import type { ConfigModule, Declaration, DeclarationBase } from "./types";

/** What tells one kind of declaration from another. */
type Particulars<Each = Declaration> = Each extends Declaration ? Omit<Each, "range" | "references" | "syntax"> : never;

type Written = Block | Attribute;

export function viewModules({ modules }: model.Config): readonly ConfigModule[] {
  const declared = new Map<model.Module, readonly Declaration[]>();
  const views = Array.from(modules.values(), ({ path, module, opaque }) => {
    const declarations = declared.get(module) ?? viewDeclarations(module);
    declared.set(module, declarations);
    return { address: path, directory: opaque === undefined ? module.directory : undefined, declarations };
  });
  return frozen(views);
}

function viewDeclarations(module: model.Module): Declaration[] {
  const decoded = new Map(declarationsOf(module).map((declaration) => [declaration.range, declaration]));
  const overrides = new Map<string, Written[]>();
  const declarations: Declaration[] = [];
  const add = (written: Written, particulars: Particulars, uses: readonly Traversal[]): void => {
    const all = [written];
    overrides.set(particulars.address, all);
    const declaration = { ...particulars, range: written.range, references: uses.flatMap(referenceOf), syntax: all };
    declarations.push(
      Object.defineProperty(declaration, "syntax", {
        enumerable: false,
        get: lazy(() => frozen(all.map(asPlainData))),
      }),
    );
  };
  for (const written of module.files.flatMap(({ blocks }) => blocks.flatMap(declarationsIn))) {
    const type = "type" in written ? written.type : undefined;
    const original = isOverrideFile(written.range.filename) ? overrides.get(addressOf(written)) : undefined;
    const declaration = "type" in written ? decoded.get(written.range) : module.locals.get(written.name);
    if (type === "terraform") add(written, { kind: type, address: type }, settingUses(written));
    else if (type === "moved") add(written, { kind: type, address: type }, []);
    else if (original !== undefined) original.push(written);
    else if (declaration !== undefined) add(written, particularsOf(declaration, module), usesOf(declaration));
  }
  return declarations;
}

function asPlainData(written: Written): Written {
  return "type" in written ? { ...written, body: plainBody(written.body) } : plainAttribute(written);
}

function declarationsIn(block: Block): readonly Written[] {
  if (block.type === "locals") return block.body.attributes;
  return block.type === "check" ? [block, ...block.body.blocks.filter(({ type }) => type === "data")] : [block];
}

function addressOf(written: Written): string {
  if (!("type" in written)) return `local.${written.name}`;
  const { type, labels, body } = written;
  const alias =
    type === "provider" ? textOf(body.attributes.find(({ name }) => name === "alias")?.expression) : undefined;
  return addressesIn(written)[0] ?? [type, ...labels, alias ?? []].flat().join(".");
}

function particularsOf(declaration: model.Declaration, module: model.Module): Particulars {
  switch (declaration.kind) {
    case "variable": {
      const { kind, name, description, constraint, nullable, sensitive, ephemeral, deprecated } = declaration;
      const [type, required] = [constraint && formatType(constraint.type), declaration.default === undefined];
      return {
        kind,
        address: `var.${name}`,
        name,
        description,
        type,
        required,
        nullable,
        sensitive,
        ephemeral,
        deprecated,
      };
    }
    case "output": {
      const { kind, name, description, sensitive, ephemeral, deprecated } = declaration;
      return { kind, address: `output.${name}`, name, description, sensitive, ephemeral, deprecated };
    }
    case "resource": {
      const { mode, type, name } = declaration.address;
      return {
        kind: mode === "managed" ? "resource" : mode,
        address: formatResource(declaration.address),
        type,
        name,
        provider: formatProviderReference(declaration.provider),
        repetition: declaration.repetition?.kind,
      };
    }
    case "module":
      return {
        kind: "module",
        address: `module.${declaration.name}`,
        name: declaration.name,
        source: withoutCredentials(textOf(declaration.source)),
        version: textOf(declaration.version),
        arguments: [...declaration.arguments.keys()],
        repetition: declaration.repetition?.kind,
      };
    case "provider": {
      const { kind, name, alias } = declaration;
      const source = formatProviderSource(sourceOf(module, name));
      return { kind, address: `provider.${formatProviderReference(declaration)}`, name, alias, source };
    }
    case "local":
    case "check":
      return { kind: declaration.kind, address: `${declaration.kind}.${declaration.name}` };
    case "action":
      return { kind: "action", address: declaration.address };
    case "import":
    case "removed":
      return { kind: declaration.kind, address: declaration.kind };
  }
}

function textOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === "string" ? expression.value : undefined;
}

function withoutCredentials(source: string | undefined): string | undefined {
  return source?.replace(/(?<=:\/\/)(?!git@)[^/]*(?=@)|(?<=[?&](?!ref=|depth=|tag=|digest=)[\w-]+=)[^&]*/g, "•••");
}

/** The paths in `ignore_changes` only look like references. */
function usesOf(declaration: model.Declaration): Traversal[] {
  return expressionsOf(declaration).flatMap(({ syntax, via }) =>
    via === "ignore_changes" ? [] : traversalsIn(syntax),
  );
}

/** Settings see only variables and locals. Their other names are those of providers, keys and methods. */
function settingUses(settings: Syntax): Traversal[] {
  return traversalsIn(settings).filter(({ name }) => name === "var" || name === "local");
}

function referenceOf(use: Traversal): DeclarationBase["references"] {
  const {
    name,
    range,
    steps: [first],
  } = use;
  // OpenTofu rejects var["name"] where it evaluates it, but it is plain what is meant.
  const key = first?.kind === "index" && (name === "var" || name === "local") ? textOf(first.key) : undefined;
  if (key !== undefined) return [{ address: `${name}.${key}`, range }];
  const meaning = subjectOf(use);
  return meaning.kind === "declared" ? [{ address: formatReferenceable(meaning.subject), range }] : [];
}

/** Freezes plain data all the way down. It recurses only as deep as the nesting limit lets syntax go. */
function frozen<Data>(data: Data): Data {
  if (data instanceof Range) data.makeCloneable();
  else if (typeof data === "object" && data !== null && !Object.isFrozen(data)) {
    for (const part of Object.values(data)) frozen(part);
    Object.freeze(data);
  }
  return data;
}
