import { literalsSchema } from "@tfwalk/core/config/blocks/schema";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { parseSource } from "@tfwalk/core/config/parse-cache";
import { secretRanges } from "@tfwalk/core/config/secret-ranges";
import { appendTo } from "@tfwalk/core/lists";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Checkout } from "../checkout/checkout";
import { givenLiterals, valueLiteralsIn } from "../checkout/literals";
import type { DeploymentId } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";

interface Placed {
  readonly range?: Range | undefined;
}

/**
 * Makes the ranges that leave this package safe to quote. Which literals are secret depends on declarations in other
 * files, so it takes the whole configuration to tell. That is loaded again only if a line is really shown.
 */
export class Quotes {
  readonly #checkout: Checkout;
  readonly #sources = new Map<string, SourceFile[]>();

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
  }

  /** `item` with its range masked as the deployment `id` would mask it. */
  of<Item extends Placed>(item: Item, id: DeploymentId): Item {
    const { range } = item;
    if (range === undefined) return item;
    const { filename, text } = range.source;
    let source = this.#sources.get(filename)?.find((known) => known.text === text);
    if (source === undefined) {
      const created = (source = new SourceFile(filename, text));
      created.conceal(() => this.#secretsIn(created, id));
      appendTo(this.#sources, filename, created);
    }
    const safe = new Range(source, range.startOffset, range.endOffset);
    safe.makeCloneable();
    return { ...item, range: safe };
  }

  #secretsIn({ filename, text }: SourceFile, id: DeploymentId): readonly Range[] {
    if (isConfigurationFile(filename)) {
      const { config } = openDeployment(this.#checkout, id, FOR_ANY_JOB);
      const isLoaded = [...config.modules.values()].some(({ module }) =>
        module.files.some(({ range }) => range.source.text === text),
      );
      if (isLoaded && !hasErrors(config.diagnostics))
        return secretRanges(config).filter(({ source }) => source.text === text);
    }
    // An earlier version, or a variable file that may serve any root module, has no declarations to go by.
    const { body } = parseSource(
      new SourceFile(filename, text),
      filename.endsWith(".json") ? literalsSchema : undefined,
      this.#checkout.limits,
    );
    if (body === undefined) return [];
    const isSettings =
      filename.endsWith(".hcl") && (body.blocks.length > 0 || body.attributes.some(({ name }) => name === "inputs"));
    return isSettings ? givenLiterals(body) : valueLiteralsIn(body);
  }
}
