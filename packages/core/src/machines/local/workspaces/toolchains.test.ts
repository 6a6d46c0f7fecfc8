import { chmodSync } from 'node:fs';
import { createHome, writeFiles } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { inspectProject } from './toolchains.ts';

function inspect(files, env = {}) {
  const home = createHome();
  onTestFinished(home.remove);
  writeFiles(`${home.path}/project`, files);
  const { toolchains, ...commands } = inspectProject(`${home.path}/project`, env);
  return { names: toolchains.map(({ name }) => name).join(), ...commands };
}

const app = { 'package.json': JSON.stringify({ dependencies: { a: '1' }, scripts: { test: 'x', dev: 'y' } }) };

test.for([
  [{}, 'npm', 'npm install', 'npm test'],
  [{ 'package-lock.json': '' }, 'npm', 'npm ci', 'npm test'],
  [{ 'pnpm-lock.yaml': '' }, 'pnpm', 'pnpm install --frozen-lockfile', 'pnpm test'],
  [{ 'yarn.lock': '' }, 'Yarn', 'yarn install --frozen-lockfile', 'yarn test'],
  [{ 'yarn.lock': '__metadata:\r\n' }, 'Yarn', 'yarn install --immutable', 'yarn test'],
  [{ 'yarn.lock': '', '.pnp.cjs': '' }, 'Yarn', undefined, 'yarn test'],
  [{ 'bun.lock': '', 'node_modules/a/index.js': '' }, 'Bun', undefined, 'bun run test'],
])('a package with %j uses %s', ([files, names, setup, check]) => {
  expect(inspect({ ...app, ...files })).toMatchObject({ names, setup, check });
});

test('a package that needs nothing is installed, and the test script of `npm init` is no check', () => {
  const manifest = `\uFEFF${JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } })}`;
  expect(inspect({ 'package.json': manifest })).toEqual({ names: 'npm' });
  expect(inspect({ 'package.json': '{' })).toEqual({ names: '' });
});

test('Python is installed if it has a virtual environment or an active one', () => {
  const library = { 'pyproject.toml': '[tool.pytest.ini_options]' };
  expect(inspect(library).setup).toBe('python3 -m venv .venv && .venv/bin/pip install -e .');
  expect(inspect({ ...library, 'env/pyvenv.cfg': '' })).toEqual({ names: 'Python', check: 'env/bin/python -m pytest' });
  expect(inspect(library, { CONDA_PREFIX: '/opt/conda' })).toEqual({ names: 'Python', check: 'python -m pytest' });
  expect(inspect({ ...library, 'uv.lock': '' })).toMatchObject({ setup: 'uv sync', check: 'uv run python -m pytest' });
});

test.for([
  ['uv', 'uv.lock'],
  ['poetry', 'poetry.lock'],
  ['pipenv', 'Pipfile'],
])('a virtual environment is used directly unless %s is installed', ([program, file]) => {
  const home = createHome();
  onTestFinished(home.remove);
  writeFiles(home.path, { [program]: '' });
  chmodSync(`${home.path}/${program}`, 0o755);
  const files = { 'pyproject.toml': '', '.venv/pyvenv.cfg': '', [file]: '' };
  expect(inspect(files).check).toBe('.venv/bin/python -m unittest');
  expect(inspect(files, { PATH: home.path }).check).toBe(`${program} run python -m unittest`);
});

test('folders below the top count only if the top has no toolchain', () => {
  const parts = { 'api/go.mod': '', 'web/package.json': app['package.json'], 'a b/Cargo.toml': '' };
  expect(inspect(parts)).toEqual({
    names: 'Go,npm',
    setup: '(cd web && npm install)',
    check: '(cd api && go test ./...) && (cd web && npm test)',
    dev: '(cd web && npm run dev)',
  });
  expect(inspect({ ...parts, 'pom.xml': '', mvnw: '' })).toEqual({ names: 'Maven', check: './mvnw test' });
});
