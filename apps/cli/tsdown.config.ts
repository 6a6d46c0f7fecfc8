import { defineConfig } from 'tsdown';

/** Commander loads `child_process` for subcommands that are programs of their own. We have none, and it is slow to load. */
const withoutSubprograms = {
  name: 'without-subprograms',
  transform: {
    filter: { id: /commander[\\/]lib[\\/]command\.js$/ },
    handler: (code: string) => code.replace("import childProcess from 'node:child_process';", ''),
  },
};

export default defineConfig({
  entry: 'src/main.ts',
  platform: 'node',
  format: 'cjs',
  // bin/zsw.cjs runs the bundle on Node 20 too. tsconfig.json holds the library to match.
  target: 'node20',
  dts: false,
  plugins: [withoutSubprograms],
  // One file loads faster than a walk through node_modules. The list keeps heavy libraries, zod above all, from creeping in.
  deps: {
    alwaysBundle: [/^@zsw\//],
    onlyBundle: [
      'commander',
      '@commander-js/extra-typings',
      'birpc',
      'split2',
      'fast-string-truncated-width',
      'ws',
      'mrmime',
      'shlex',
    ],
  },
});
