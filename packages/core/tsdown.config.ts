import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: 'src/entries/*.ts',
  platform: 'node',
  fixedExtension: false,
  dts: false,
  // All but `dependencies` is bundled. Those hold programs, WebAssembly or other files that they find beside themselves.
  deps: { onlyBundle: false },
  // jsonc-parser's `main` hides its imports from a bundler.
  inputOptions: { resolve: { mainFields: ['module', 'main'] } },
  // Node reads and hashes all of a file at each start, even one whose compiled form it has kept.
  outputOptions: { comments: false },
});
