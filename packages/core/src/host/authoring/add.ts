import { existsSync, globSync } from 'node:fs';
import { copyFile, mkdir, readdir, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { type AddedPackage, type PackageAddition, ZswError } from '../../contract/index.ts';
import { describePackage, findPackage, type LibraryScope, MANIFEST_NAME } from '../../library/index.ts';
import { isWithin } from '../../system/real-path.ts';
import { explainWriteError, freePlace, installFolder } from './install.ts';
import { fetchSource } from './source.ts';

/** The source itself if it is a package, or else the one package that it holds. */
async function packageIn(source: string, path: string | undefined): Promise<string> {
  const wanted = join(source, path ?? '');
  if ((await readdir(wanted).catch(() => [])).some((name) => MANIFEST_NAME.test(name))) {
    const folder = await realpath(wanted);
    if (isWithin(folder, await realpath(source))) return folder;
    throw new ZswError('invalid_input', `The path "${path}" leaves the source.`, 'Give a folder within it.');
  }
  const patterns = ['*', '*/*', '.*/workflows/*'].map((folder) => `${folder}/manifest.{yaml,yml}`);
  const held = globSync(patterns, { cwd: source, exclude: ['node_modules/**'] }).map(dirname);
  if (held.length === 1 && path === undefined) return packageIn(source, held[0]);
  const message =
    path === undefined && held.length > 1
      ? 'The source holds several packages.'
      : `There is no manifest.yaml in ${path ?? 'the source'}.`;
  const choice = `Give one of these as the path: ${held.sort().slice(0, 20).join(', ')}.`;
  throw new ZswError('workflow_not_found', message, held.length > 0 ? choice : 'Give the folder of a package.');
}

/** A bare repository is a folder too, but holds no files to copy. */
async function locate(source: string, scope: LibraryScope): Promise<{ folder: string; commit: string | null }> {
  if (!isAbsolute(source) || existsSync(join(source, 'objects', 'pack'))) return fetchSource(source, scope);
  if (existsSync(source))
    return { folder: MANIFEST_NAME.test(basename(source)) ? dirname(source) : source, commit: null };
  if (source.includes('#')) return fetchSource(source, scope);
  throw new ZswError('directory_not_found', `There is no folder at ${source}.`, 'Give a folder or a git address.');
}

export async function addPackage(
  { source, path, to, dryRun }: PackageAddition,
  scope: LibraryScope,
): Promise<AddedPackage> {
  const { folder: top, commit } = await locate(source.trim(), scope);
  const origin = await packageIn(top, path);
  const found = await findPackage(origin, scope);
  const details = await describePackage(found, scope);
  const { name, problems } = details;
  // A shared agent or skill can be installed afterwards.
  const problem = problems.find(({ needsShared }) => !needsShared);
  if (problem) {
    const where = `${relative(origin, problem.file)}:${problem.line}`;
    throw new ZswError('invalid_script', `The package cannot run. ${where}: ${problem.message}`, problem.remedy);
  }
  const folder = await freePlace({ name, entry: name, rename: 'Change the name in a copy of it' }, to, scope);
  if (dryRun) return { package: details, commit, folder, installed: false };

  await installFolder(folder, async (staged) => {
    for (const file of found.files.keys()) {
      await mkdir(dirname(join(staged, file)), { recursive: true });
      await copyFile(join(origin, file), join(staged, file));
    }
  }).catch(explainWriteError);
  return { package: await describePackage(await findPackage(folder, scope), scope), commit, folder, installed: true };
}
