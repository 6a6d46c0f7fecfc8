// How objects get into a project's repository, and stay there.
import { constants, createReadStream, existsSync, linkSync, mkdirSync, readdirSync } from 'node:fs';
import { copyFile, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readTextIfPresent, replaceFile } from '../system/files.ts';
import type { Checkout } from './checkout.ts';
import { fileAt } from './disk.ts';
import { paced, those } from './paced.ts';
import type { Repository } from './repository.ts';

const LOOSE = /^[0-9a-f]{2}\/([0-9a-f]{38}|[0-9a-f]{62})$/;
const OF_A_PACK = /^pack\/(?!\.|tmp_).+\.(pack|promisor|idx)$/;

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    // Git removes a folder that it has emptied.
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
}

/** Loose objects, then packs, which is the way that objects move. Git takes a pack to be whole once it has an index. */
async function objectFilesIn(objects: string): Promise<string[]> {
  const files: string[] = [];
  for await (const folder of paced(namesIn(objects).sort())) {
    for (const name of namesIn(join(objects, folder)).sort().reverse()) files.push(`${folder}/${name}`);
  }
  return files.filter((file) => LOOSE.test(file) || OF_A_PACK.test(file));
}

export const packsIn = (objects: string): string[] =>
  namesIn(join(objects, 'pack')).filter((name) => name.endsWith('.pack'));

/** False if the file has gone. Git never changes an object's file, so the two can be one. */
async function linkOrCopy(from: string, to: string): Promise<boolean> {
  if (existsSync(to)) return true;
  mkdirSync(dirname(to), { recursive: true });
  try {
    linkSync(from, to);
  } catch {
    if (!existsSync(from)) return false;
    const draft = join(dirname(to), 'tmp_copy');
    await copyFile(from, draft, constants.COPYFILE_FICLONE);
    await rename(draft, to);
  }
  return true;
}

/** Gives `own` the objects of the git folder `borrowed`. The files in `kept` are passed over, and the rest join it. */
export async function keepBorrowed(borrowed: string, own: string, kept: Set<string>): Promise<void> {
  let isWhole = false;
  // A file that has gone was packed meanwhile, and the next round finds that pack.
  while (!isWhole) {
    isWhole = true;
    const files = (await objectFilesIn(join(borrowed, 'objects'))).filter((file) => !kept.has(file));
    for await (const file of paced(files)) {
      kept.add(file);
      const keeping = linkOrCopy(join(borrowed, 'objects', file), join(own, 'objects', file));
      keeping.catch(() => kept.delete(file));
      if (!(await keeping)) isWhole = false;
    }
  }
  const [ours = '', theirs = ''] = [own, borrowed].map((each) => readTextIfPresent(join(each, 'shallow')) ?? '');
  const added = new Set(theirs.match(/.+\n/g)).difference(new Set(ours.match(/.+\n/g)));
  if (added.size > 0) replaceFile(join(own, 'shallow'), ours + [...added].join(''));
}

/** Takes in what an agent's git has written. Git hashes each object again, so none can pass for another. */
export async function takeObjects(repository: Repository, { gitDir }: Checkout): Promise<void> {
  const objects = join(gitDir, 'objects');
  const files = await those(
    await objectFilesIn(objects),
    (file) => !existsSync(join(repository.objects, file)) && fileAt(gitDir, `objects/${file}`)?.size,
  );
  const loose = files.filter((file) => LOOSE.test(file)).map((file) => `${file.replace('/', '')}\n`);
  if (loose.length > 0) {
    const { stdout } = await repository.git(['pack-objects', '--stdout', '--quiet', '--window=0'], {
      input: loose.join(''),
      variables: { GIT_OBJECT_DIRECTORY: objects },
    });
    await repository.git(['unpack-objects', '-q'], { input: stdout });
  }
  for (const pack of files.filter((file) => file.endsWith('.pack'))) {
    const promisor = existsSync(join(objects, pack.replace(/pack$/, 'promisor'))) ? ['--promisor'] : [];
    await repository.git(['index-pack', '--stdin', ...promisor], { input: createReadStream(join(objects, pack)) });
  }
}
