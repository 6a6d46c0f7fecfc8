import { join } from 'node:path';
import { defineConfig } from 'tsdown';

const shared = {
  platform: 'node',
  fixedExtension: false,
  dts: false,
  // Workspace packages are TypeScript source. The host is the exception: it is built, and finds its workers beside it.
  deps: { alwaysBundle: [/^@zsw\/(?!core\/host$)/], neverBundle: ['electron', '@zsw/core/host'] },
};

const noValidator = join(import.meta.dirname, 'src/main/no-validator.ts');

export default defineConfig([
  {
    ...shared,
    entry: { main: 'src/main/index.ts' },
    copy: 'icons/*.png',
    alias: { 'ajv/dist/2020.js': noValidator, 'ajv-formats': noValidator },
  },
  { ...shared, entry: { 'host-thread': 'src/host-thread/index.ts' } },
  // A sandboxed preload script cannot be an ES module.
  { ...shared, entry: 'src/preload.ts', format: 'cjs' },
]);
