export default {
  roots: ["<rootDir>/packages", "<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  globalSetup: "<rootDir>/test/support/pack-setup.mjs",
  transform: {
    "\\.(ts|m?js)$": ["@swc/jest", { jsc: { target: "es2022", parser: { syntax: "typescript" } } }],
  },
  // These ship only as ES modules, or load parts of themselves with import().
  transformIgnorePatterns: ["/node_modules/(?!p-limit/|flatqueue/|yocto-queue/|wasmoon/|@jitl/)", "<rootDir>/dist/"],
  testTimeout: 60_000,
};
