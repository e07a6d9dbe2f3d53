// For the command line's `provider` and `schema` commands only. This entry is not published.
export { buildLibrary } from "./api/provider-build";
export { installProviders } from "./api/provider-install";
export { serveProvider } from "./api/provider-serve";
export { saveProviderSchemas } from "./api/provider-schema";
