import { defineConfig } from 'tsdown';

const shared = {
  platform: 'node',
  fixedExtension: false,
  dts: false,
  // Workspace packages are TypeScript source. The host is the exception: it is built, and finds its workers beside it.
  deps: { alwaysBundle: [/^@zsw\/(?!core\/host$)/], neverBundle: ['electron', '@zsw/core/host'] },
};

export default defineConfig([
  { ...shared, entry: { main: 'src/main/index.ts' }, copy: 'icons/*.png' },
  { ...shared, entry: { 'host-thread': 'src/host-thread/index.ts' } },
  // A sandboxed preload script cannot be an ES module.
  { ...shared, entry: 'src/preload.ts', format: 'cjs' },
]);
