export default {
  forbidden: [
    {
      name: "no-circle-between-folders",
      comment: "Two folders must not need each other, even for types. Move what both need to a folder below them.",
      severity: "error",
      scope: "folder",
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    includeOnly: "^packages/[^/]+/src/",
    exclude: "\\.test\\.ts$|/test-support/",
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["default"], extensions: [".ts"] },
  },
};
