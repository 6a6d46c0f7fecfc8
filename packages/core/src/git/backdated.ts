// Git compares times in whole seconds, and makes up for that only with a file whose mtime is new. So it misses an edit
// that keeps the size and an old mtime, as `cp -p` and `tar` may, in the same second as the change that it last saw.
import { lstatSync } from 'node:fs';
import { fileAt } from './disk.ts';
import { those } from './paced.ts';
import { onDisk } from './paths.ts';

/** A record of `ls-files -z -v --stage --debug` whose two times are in different seconds. */
const BACKDATED =
  /^. (?<entry>\d+ \w+ 0\t(?<path>[^\0]+))\0 {2}ctime: (?<ctime>\d+):(?<fraction>\d+)\n {2}mtime: (?!\k<ctime>:)(?<mtime>\d+):(?:.*\n){3} {2}size: (?<size>\d+)/gm;
/** Many times quicker, and mostly settles it. */
const ANY_BACKDATED = /ctime: (\d+):\d+\n {2}mtime: (?!\1:)/;
const SECOND_NS = 1_000_000_000n;

/** The entries of files that have been changed so, in the form that `update-index --index-info` takes. */
export async function editsHiddenIn(root: string, listing: string): Promise<string[]> {
  const records = ANY_BACKDATED.test(listing) ? listing.matchAll(BACKDATED) : [];
  const hidden = await those(records, ({ groups: { path = '', ctime, fraction, mtime, size } = {} }) => {
    if (!fileAt(root, path)) return false;
    const now = lstatSync(onDisk(root, path), { bigint: true });
    const looksTheSame =
      `${now.ctimeNs / SECOND_NS} ${now.mtimeNs / SECOND_NS} ${now.size}` === `${ctime} ${mtime} ${size}`;
    return looksTheSame && String(now.ctimeNs % SECOND_NS) !== fraction;
  });
  return hidden.map(({ groups }) => groups?.entry as string);
}
