import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from './database.ts';

test('a damaged file is named, and left as it is', () => {
  const home = createHome();
  onTestFinished(home.remove);
  const content = 'Not a database. '.repeat(100);
  home.write({ 'zsw.db': content });
  const file = join(home.path, 'zsw.db');
  expect(() => new Database(file)).toThrow(`${file} is damaged.`);
  expect(readFileSync(file, 'utf8')).toBe(content);
});
