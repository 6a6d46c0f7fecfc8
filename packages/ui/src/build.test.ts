import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PAGE_FOLDER } from '../serving.ts';

test("the first screen's file begins with V8's compile hint, which counts nowhere else", () => {
  const [file] = globSync(`${PAGE_FOLDER}/assets/start-*.js`);
  expect(readFileSync(file, 'utf8').split('\n', 1)).toEqual(['//# allFunctionsCalledOnLoad']);
});
