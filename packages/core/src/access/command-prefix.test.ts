import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inFolder, shellWord } from '../system/command-line.ts';
import { allStartWith, plainCommands, proposePrefix } from './command-prefix.ts';

const CWD = "/nowhere/it's here";
const covered = (line, prefix = 'docker compose') => allStartWith(plainCommands(line, CWD), prefix);

test.each([
  ['docker compose up -d db', 'docker compose'],
  ['docker compose build && docker compose up 2>&1', 'docker compose'],
  [inFolder(`${CWD}/api`, 'git push origin main'), 'git push'],
  ['npm run test:e2e -- --headed', 'npm run test:e2e'],
  ['psql -h localhost -c "select 1"', 'psql'],
  ['python3.12 -m pytest -x', 'python3.12 -m pytest'],
  ['bash scripts/deploy.sh staging', 'bash scripts/deploy.sh'],
  ['npx playwright install', 'npx playwright'],
  ['./gradlew test', './gradlew test'],
])('for %j it proposes %j', (line, prefix) => {
  expect(proposePrefix(plainCommands(line, CWD))).toBe(prefix);
});

test.each([
  ...['bash', 'bash -c "ls"', '/bin/sh -e x.sh', 'python -c "1"', 'Python3', 'node -e 1', 'deno eval x', 'npx -y x'],
  ...[
    'sudo apt install x',
    '/usr/bin/env ls',
    'A=1 make',
    'xargs rm',
    'uv run python x.py',
    'npx node',
    'git -C x push',
  ],
  ...['docker run -it x', 'docker ps | grep db', 'make $(cat x)', 'd* compose', ''],
])('for %j it proposes nothing', (line) => {
  expect(proposePrefix(plainCommands(line, CWD))).toBeNull();
});

test.each([
  ...['docker composer', 'docker', 'docker compose up; rm x', 'docker compose up\nrm x', 'docker compose logs | sh'],
  ...['docker compose $(rm x)', 'docker compose `rm x`', 'docker compose ps > ~/.bashrc', 'A=1 docker compose'],
  ...["'docker compose' up", './docker compose', 'cd /tmp && docker compose up', inFolder(CWD, '')],
  inFolder('/elsewhere', 'docker compose up'),
  inFolder(`${CWD}/..`, 'docker compose up'),
  inFolder(CWD, inFolder('/elsewhere', 'docker compose up')),
])('the prefix does not cover %j', (line) => {
  expect(covered(line)).toBe(false);
});

test('a prefix is one plain command', () => {
  expect(['', ';', 'docker; rm', '$X'].filter((prefix) => covered('docker compose', prefix))).toEqual([]);
  expect(covered('docker compose up', ' docker\t"compose" ')).toBe(true);
});

test('quoted arguments and folders never read as commands', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a \'"\\;&|\n$`#名') });
  fc.assert(
    fc.property(text, fc.array(text), (folder, words) => {
      const line = inFolder(`${CWD}/${folder}`, ['docker', 'compose', ...words].map(shellWord).join(' '));
      expect(plainCommands(line, CWD)).toEqual([['docker', 'compose', ...words]]);
    }),
    { seed: 1 },
  );
});
