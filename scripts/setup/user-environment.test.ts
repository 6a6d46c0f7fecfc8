import { execFileSync } from 'node:child_process';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { beforeNpm } from './user-environment.ts';

test('all that npm adds for a script is taken out again', () => {
  const home = createHome();
  onTestFinished(home.remove);
  home.write({ 'package.json': { name: 'probe', scripts: { start: 'node -p "JSON.stringify(process.env)"' } } });
  const env = { ...home.env, NPM_CONFIG_UPDATE_NOTIFIER: 'false' };
  const seenBy = (file, args) => JSON.parse(execFileSync(file, args, { cwd: home.path, env, encoding: 'utf8' }));
  const direct = seenBy('sh', ['-c', 'node -p "JSON.stringify(process.env)"']);
  expect(beforeNpm(seenBy('npm', ['start', '--silent']))).toEqual(direct);
});
