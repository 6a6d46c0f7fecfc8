// Python environments outside the checkout. They are not copied, so variables must lead them to the workspace.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '../../../../contract/index.ts';
import { namesIn } from '../../../../system/folders.ts';
import { homeOf } from '../../../../system/home.ts';
import { readSmallFile } from '../../../../system/small-file.ts';

/** Finders are written by setuptools, and by the `editables` library for Hatch and PDM. */
const EDITABLE = /\.pth$|^(__editable__.*_finder|_editable_impl_.*)\.py$/;
const MODULE_AND_PATH = /'([\w.]+)'[:,] '(\/[^']+)'/g;

const matching = (folder: string, name: RegExp): string[] =>
  namesIn(folder).flatMap((found) => (name.test(found) ? join(folder, found) : []));

/** Poetry and Pipenv find a project's environment by a hash of its path, and would make a workspace an empty one. */
export function environmentKeptFor(project: string, env: Environment): string | undefined {
  if (existsSync(join(project, '.venv'))) return undefined;
  const home = homeOf(env);
  const find = (folder: string, hashed: string): string | undefined =>
    matching(folder, new RegExp(`-${hash('sha256', hashed, 'base64url').slice(0, 8)}(-|$)`)).sort((a, b) =>
      b.localeCompare(a, 'en', { numeric: true }),
    )[0];

  if (existsSync(join(project, 'poetry.lock'))) {
    const caches = process.platform === 'darwin' ? join(home, 'Library/Caches') : env.XDG_CACHE_HOME;
    const cache = env.POETRY_CACHE_DIR || join(caches || join(home, '.cache'), 'pypoetry');
    return find(env.POETRY_VIRTUALENVS_PATH || join(cache, 'virtualenvs'), project);
  }
  const pipfile = join(project, 'Pipfile');
  if (!existsSync(pipfile)) return undefined;
  return find(env.WORKON_HOME || join(env.XDG_DATA_HOME || join(home, '.local/share'), 'virtualenvs'), pipfile);
}

function importFoldersIn(file: string): string[] {
  const text = readSmallFile(file);
  if (file.endsWith('.pth')) return text.split(/\r?\n/).filter(isAbsolute);
  return [...text.matchAll(MODULE_AND_PATH)].flatMap(([, module = '', path = '']) => {
    const place = path.replace(/(\/__init__)?\.py$/, '');
    const ending = `/${module.replaceAll('.', '/')}`;
    return place.endsWith(ending) ? place.slice(0, -ending.length) : [];
  });
}

/** The folders that editable installs import from, in each Python that a command could find. */
export function editableFolders(env: Environment, root: string): string[] {
  // pyenv's shims stand for any of its versions.
  const prefixes = (env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => (basename(folder) === 'shims' ? matching(join(folder, '../versions'), /./) : dirname(folder)));
  return [
    ...new Set([env.VIRTUAL_ENV, env.CONDA_PREFIX, join(root, '.venv'), ...prefixes, join(homeOf(env), '.local')]),
  ]
    .filter((prefix): prefix is string => Boolean(prefix && isAbsolute(prefix)))
    .flatMap((prefix) => matching(join(prefix, 'lib'), /^python3/))
    .flatMap((library) => ['site-packages', 'dist-packages'].flatMap((name) => matching(join(library, name), EDITABLE)))
    .flatMap(importFoldersIn);
}
