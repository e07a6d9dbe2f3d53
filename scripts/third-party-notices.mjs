import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A build plugin. It ships the licence of each package whose code is in the bundle, and fails if one has none. */
export const thirdPartyNotices = {
  name: "third-party-notices",
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((chunk) => chunk.moduleIds ?? []);
    const folders = new Set(modules.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []));
    const notices = [...folders].sort().map((folder) => {
      const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
      if (licence === undefined) this.error(`${name} is bundled, but has no licence file.`);
      return `===== ${name} ${version} =====\n\n${readFileSync(join(folder, licence), "utf8").trim()}\n`;
    });
    this.emitFile({ type: "asset", fileName: "THIRD-PARTY-NOTICES.txt", source: notices.join("\n") });
  },
};
