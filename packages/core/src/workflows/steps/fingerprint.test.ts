import { mkdirSync, writeFileSync } from 'node:fs';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { locateCheckout } from '../../git/checkout.ts';
import { onDisk } from '../../git/paths.ts';
import { fingerprintOfCheckout, fingerprintOfFolder } from './fingerprint.ts';

// macOS refuses such names.
test.runIf(process.platform === 'linux')('each edit shows, even in a file whose name is not UTF-8', async () => {
  const home = createHome();
  onTestFinished(home.remove);
  const repo = home.createRepo();
  const checkout = await locateCheckout(repo, home.env);
  mkdirSync(onDisk(repo, 'd\xe9j\xe0'));
  function after(path, text) {
    writeFileSync(onDisk(repo, path), text);
    return Promise.all([fingerprintOfCheckout(checkout, 'own.js', home.env), fingerprintOfFolder(repo, 'own.js')]);
  }
  const first = await after('d\xe9j\xe0/caf\xe9', 'one');
  const second = await after('d\xe9j\xe0/caf\xe9', 'two');
  expect(new Set([...first, ...second]).size).toBe(4);
  expect(await after('own.js', 'edited')).toEqual(second);
});
