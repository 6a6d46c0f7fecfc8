import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: 'src/entries/*.ts',
  platform: 'node',
  fixedExtension: false,
  dts: false,
  // Workspace packages are TypeScript source, which Node will not load from node_modules.
  deps: { alwaysBundle: [/^@zsw\//] },
});
