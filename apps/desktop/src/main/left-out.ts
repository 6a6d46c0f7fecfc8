// Bundled in place of Ajv. electron-store loads that at every launch, but calls it only for a store with a schema.
export const Ajv2020 = undefined;
export default {};
