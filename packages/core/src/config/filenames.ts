const EXTENSION = /\.(tf|tofu)(\.json)?$/;

export function isConfigurationFile(name: string): boolean {
  return EXTENSION.test(name);
}

export function isOverrideFile(name: string): boolean {
  return /(^|_)override$/.test(name.replace(EXTENSION, ""));
}

/** Which names in a folder to load, in order: override files come last, and `a.tofu` stands in for `a.tf`. */
export function configurationFiles(names: readonly string[]): readonly string[] {
  const visible = names.filter((name) => isConfigurationFile(name) && !name.startsWith("."));
  const tofuFiles = new Set(visible.filter((name) => EXTENSION.exec(name)?.[1] === "tofu"));
  const chosen = visible.filter((name) => tofuFiles.has(name) || !tofuFiles.has(name.replace(EXTENSION, ".tofu$2")));
  return [...chosen.filter((name) => !isOverrideFile(name)), ...chosen.filter(isOverrideFile)];
}
