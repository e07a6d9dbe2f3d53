const common = {
  rootDir: import.meta.dirname,
  testMatch: ["**/*.test.ts"],
  transform: {
    "\\.(ts|m?js)$": ["@swc/jest", { jsc: { target: "es2022", parser: { syntax: "typescript" } } }],
  },
  // These ship only as ES modules, or load parts of themselves with import().
  transformIgnorePatterns: ["/node_modules/(?!p-limit/|yocto-queue/|wasmoon/|@jitl/)", "<rootDir>/dist/"],
};

export default {
  testTimeout: 60_000,
  projects: [
    { ...common, displayName: "unit", roots: ["<rootDir>/packages"] },
    {
      ...common,
      displayName: "end-to-end",
      roots: ["<rootDir>/test"],
      testPathIgnorePatterns: ["<rootDir>/test/packaging/"],
    },
    {
      ...common,
      displayName: "packaging",
      roots: ["<rootDir>/test/packaging"],
      globalSetup: "<rootDir>/test/support/pack-setup.mjs",
    },
  ],
};
