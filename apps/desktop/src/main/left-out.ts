// Bundled in place of Ajv and semver. electron-store loads them at every launch, but calls them only for a store with a
// schema or migrations.
export const Ajv2020 = undefined;
export default {};
