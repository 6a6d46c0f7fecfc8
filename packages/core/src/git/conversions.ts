import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { configHomeOf } from '../system/home.ts';
import { type Checkout, gitIn } from './checkout.ts';
import type { TreeEntry } from './entries.ts';
import { type GitPath, joinFields, splitFields } from './paths.ts';
import type { Repository } from './repository.ts';

// Git may change line endings, encodings and $Id$ on the way in and out, and not always reversibly. So zsw's trees
// hold the bytes that are on disk. Only a file with a filter, such as LFS's, is held in the form that git stores.

/** Whether git's settings may have it convert files, or ignore the letter case of their names. */
export async function readSettings(
  checkout: Checkout,
  env: Environment,
): Promise<{ isSetToConvert: boolean; ignoresCase: boolean }> {
  const list = ['config', '--get-regexp', '^core\\.(autocrlf|attributesfile|ignorecase)$'];
  const { text } = await gitIn(checkout, env, list, { exitCodes: [0, 1] });
  return {
    isSetToConvert: /^core\.(autocrlf(?! false$)|attributesfile)/m.test(text),
    ignoresCase: /^core\.ignorecase(?! false$)/m.test(text),
  };
}

/** In any of the places where git looks for one even if it is not tracked. */
export const hasAttributesFile = (checkout: Checkout, env: Environment): boolean =>
  [
    join(checkout.root, '.gitattributes'),
    join(checkout.commonDir, 'info', 'attributes'),
    join(configHomeOf(env), 'git', 'attributes'),
  ].some(existsSync);

/** For each path, the value of each of these attributes, or `set`, `unset` or `unspecified`. */
export async function attributesOf(
  checkout: Checkout,
  env: Environment,
  paths: GitPath[],
  names: string[],
  variables?: Environment,
): Promise<string[][]> {
  if (paths.length === 0) return [];
  const input = joinFields(paths);
  const { stdout } = await gitIn(checkout, env, ['check-attr', '-z', '--stdin', ...names], { variables, input });
  // Each answer is a path, a name and a value.
  const values = splitFields(stdout).filter((_, index) => index % 3 === 2);
  return paths.map((_, index) => values.slice(index * names.length, (index + 1) * names.length));
}

export async function filteredAmong(
  checkout: Checkout,
  env: Environment,
  paths: GitPath[],
  variables?: Environment,
): Promise<Set<GitPath>> {
  const filters = (await attributesOf(checkout, env, paths, ['filter'], variables)).flat();
  return new Set(paths.filter((_, index) => !['unspecified', 'unset'].includes(filters[index] ?? '')));
}

const quoted = (path: GitPath): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;

/** `stored` is the tree of an index that is up to date. A converted file shows by a size that is not its blob's. */
export async function withBytesOnDisk(
  repository: Repository,
  checkout: Checkout,
  variables: { GIT_INDEX_FILE: string },
  stored: string,
  unindexedSizes: Map<GitPath, number>,
): Promise<string> {
  const { env } = repository;
  const [index, tree] = await Promise.all([
    gitIn(checkout, env, ['ls-files', '-z', '-t', '--debug'], { variables }),
    repository.git(['ls-tree', '-r', '-l', '-z', stored]),
  ]);
  const sizes = new Map<GitPath, string>();
  const statistics = /(\w) ([^\0]+)\0(?:.*\n){4} {2}size: (\d+).*\n/g;
  for (const [, tag, path = '', size = ''] of index.stdout.toString('latin1').matchAll(statistics)) {
    if (tag !== 'S') sizes.set(path, String(unindexedSizes.get(path) ?? size));
  }
  const suspects = new Map<GitPath, TreeEntry>();
  const entries = /(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g;
  for (const [, mode = '', id = '', size, path = ''] of tree.stdout.toString('latin1').matchAll(entries)) {
    if (mode.startsWith('100') && (sizes.get(path) ?? size) !== size) suspects.set(path, { mode, id });
  }
  for (const path of await filteredAmong(checkout, env, [...suspects.keys()])) suspects.delete(path);
  return withFilesReread(repository, checkout, stored, suspects);
}

/** The tree with these of its files taken from the disk: unconverted, unless `flags` is empty. */
export async function withFilesReread(
  repository: Repository,
  checkout: Checkout,
  tree: string,
  suspects: Map<GitPath, TreeEntry>,
  flags = ['--no-filters'],
): Promise<string> {
  if (suspects.size === 0) return tree;
  const { text } = await repository.gitIn(checkout, ['hash-object', '-w', ...flags, '--stdin-paths'], {
    input: Buffer.from([...suspects.keys()].map(quoted).join(''), 'latin1'),
  });
  const ids = text.split('\n');
  const converted = [...suspects].flatMap(([path, { mode, id }], index): [GitPath, TreeEntry][] =>
    ids[index] === id ? [] : [[path, { mode, id: ids[index] ?? id }]],
  );
  return repository.edit(tree, converted);
}
