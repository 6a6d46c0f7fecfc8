import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createHome } from '@zsw/test-kit';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { relocateEnv } from './environment.ts';

function setUp(name = 'my project é') {
  const home = createHome();
  onTestFinished(home.remove);
  const [source, root] = [join(home.path, name), join(home.path, name, 'data/workspace')];
  mkdirSync(root, { recursive: true });
  const project = { root: source, gitDir: `${source}/.git`, commonDir: `${source}/.git` };
  const relocate = (env) => relocateEnv({ HOME: home.path, ...env }, { root, folder: `${root}.zsw`, source, project });
  return { home, source, root, relocate };
}

test('every spelling of the checkout becomes the workspace, and nothing else changes', () => {
  const { home, source, root, relocate } = setUp();
  home.write({ 'my project é copy/a': '', 'my project é/src/a': '' });
  symlinkSync(source, join(home.path, 'link'));
  symlinkSync(join(source, 'src'), join(home.path, 'inner'));
  const moving = [
    [source, root],
    [`${source}/not/there`, `${root}/not/there`],
    [`${home.path}/link/bin`, `${root}/bin`],
    [`${home.path}/inner/a`, `${root}/src/a`],
  ];
  const staying = [
    `${source} copy/a`,
    `${source}2`,
    `/usr${source}`,
    `${source}/.git/hooks`,
    `${root}/bin`,
    '/usr/bin',
  ];
  const path = fc.constantFrom(...moving, ...staying.map((path) => [path, path]));
  const frame = fc.constantFrom('§', '"§"', '-I§', '--require=§', 'file://§', "['§']", 'sqlite:///§');

  fc.assert(
    fc.property(
      fc.array(fc.tuple(path, frame), { maxLength: 4 }),
      fc.constantFrom(':', ' ', '\r\n'),
      (parts, between) => {
        const value = (side) => parts.map(([pair, frame]) => frame.replace('§', pair[side])).join(between);
        expect(relocate({ ANY: value(0) }).ANY).toBe(value(1));
      },
    ),
    { seed: 1 },
  );
  expect(relocate({ ZSW_ROOT: `${source}/data` }).ZSW_ROOT).toBe(`${source}/data`);
});

test('in a repository that holds the home folder, only the directory moves', () => {
  const { source, root, relocate } = setUp();
  const env = { HOME: source, PATH: `${source}/.cargo/bin`, PWD: source };
  expect(relocate(env)).toEqual({ ...env, PWD: root });
});

test('an environment outside the checkout imports its editable installs from the workspace', () => {
  const { home, source, relocate } = setUp('project');
  const run = (env, ...args) => execFileSync('python3', args, { env, cwd: home.path, encoding: 'utf8' }).trim();
  run(home.env, '-m', 'venv', '--without-pip', 'env');
  const env = { ...home.env, PATH: `${home.path}/env/bin:${home.env.PATH}` };
  const packages = run(env, '-c', 'import os, site; print(os.path.relpath(site.getsitepackages()[0]))');
  home.write({
    [`${packages}/one.pth`]: `${source}/src\r\n/usr/share\n`,
    [`${packages}/__editable___two_finder.py`]: `MAPPING = {'two': '${source}/two'}`,
    'project/src/one.py': 'N = "checkout"',
    'project/data/workspace/src/one.py': 'N = "workspace"',
    'project/data/workspace/two/__init__.py': 'N = "too"',
  });

  const relocated = relocate(env);
  expect(run(relocated, '-c', 'import one, two; print(one.N, two.N)')).toBe('workspace too');
  expect(relocate(relocated)).toEqual(relocated);
});
