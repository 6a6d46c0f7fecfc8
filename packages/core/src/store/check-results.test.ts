import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { CheckResults } from './check-results.ts';
import { Database } from './database.ts';
import { MIGRATIONS } from './schema.ts';

test('a result that 2.3 stored is kept, and another command no longer replaces it', () => {
  const home = createHome();
  onTestFinished(home.remove);
  const file = join(home.path, 'zsw.db');
  const old = new DatabaseSync(file);
  old.exec(`${MIGRATIONS.slice(0, 3).join('')} PRAGMA user_version = 3`);
  old.exec("INSERT INTO check_results VALUES ('tree', 'npm test', 0, 'failed')");
  old.close();

  const database = new Database(file);
  onTestFinished(() => database.close());
  const results = new CheckResults(database);
  const otherCheck = { command: 'ls', passed: true, output: '' };
  results.put('tree', otherCheck);
  const check = { command: 'npm test', passed: false, output: 'failed' };
  expect(results.on('tree', 'npm test')).toEqual({ check, otherCheck });
});
