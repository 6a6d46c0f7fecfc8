import { join } from 'node:path';
import type { Checkout } from './checkout.ts';
import { attributesOf } from './conversions.ts';
import { isRegular, MODES, pathsOf, type TreeEntry } from './entries.ts';
import { displayPath, type GitPath } from './paths.ts';
import type { Repository } from './repository.ts';
import { writeContents } from './writing.ts';

const CONVERTING = ['text', 'crlf', 'eol', 'ident', 'working-tree-encoding'];
/** Well within any system's limit on a command line. */
const FILES_PER_COMMAND = 500;

/** Each entry as `git add` would store a file of its bytes at its path. No path may have a filter. */
export function storedForms(
  repository: Repository,
  checkout: Checkout,
  entries: [GitPath, TreeEntry][],
): Promise<TreeEntry[]> {
  return repository.withFolder(async (folder) => {
    const forms = entries.map(([, entry]) => entry);
    const files = entries.map(([path, entry], index) => ({ path, index, ...entry })).filter(isRegular);
    const paths = pathsOf(files);
    const [blobs, attributes] = await Promise.all([
      repository.readBlobs(files.map(({ id }) => id)),
      attributesOf(checkout, repository.env, paths, CONVERTING),
    ]);
    const contents = new Map(files.map(({ id }, at) => [id, { bytes: blobs[at] as Buffer, mode: MODES.file }]));
    await writeContents(folder, [...contents]);
    // One command converts its files by one path's attributes, so files that have the same go together.
    for (const alike of Map.groupBy(files, (_, at) => attributes[at]?.join()).values()) {
      const args = ['hash-object', '-w', `--path=${displayPath(alike[0]?.path ?? '')}`];
      while (alike.length > 0) {
        const some = alike.splice(0, FILES_PER_COMMAND);
        const { text } = await repository.gitIn(checkout, [...args, ...some.map(({ id }) => join(folder, id))]);
        const ids = text.split('\n');
        for (const [at, { index, mode }] of some.entries()) forms[index] = { mode, id: ids[at] as string };
      }
    }
    return forms;
  });
}
