import { join } from 'node:path';
import { defineConfig } from 'tsdown';

const shared = {
  platform: 'node',
  fixedExtension: false,
  dts: false,
  // Most of the text is libraries' comments, and each launch would read them.
  outputOptions: { comments: false },
  // Workspace packages are TypeScript source. The host is the exception: it is built, and finds its workers beside it.
  deps: { alwaysBundle: [/^@zsw\/(?!core\/host$)/], neverBundle: ['electron', '@zsw/core/host'] },
};

const leftOut = join(import.meta.dirname, 'src/main/left-out.ts');

export default defineConfig([
  {
    ...shared,
    entry: { main: 'src/main/index.ts' },
    copy: 'icons/*.png',
    alias: { 'ajv/dist/2020.js': leftOut, 'ajv-formats': leftOut, semver: leftOut },
  },
  { ...shared, entry: 'src/host-thread.ts' },
  // A sandboxed preload script cannot be an ES module.
  { ...shared, entry: 'src/preload.ts', format: 'cjs' },
]);
