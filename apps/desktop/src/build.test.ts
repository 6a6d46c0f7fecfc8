import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test("the window waits for the main process's code, so no heavy library is in it", () => {
  const code = readFileSync(new URL('../dist/main.js', import.meta.url), 'utf8');
  const libraries = new Set(code.match(/(?<=^\/\/ \S*node_modules\/)[^/]+/gm));
  expect(libraries).toContain('electron-store');
  expect([...libraries.intersection(new Set(['zod', 'ajv', 'semver']))]).toEqual([]);
});
