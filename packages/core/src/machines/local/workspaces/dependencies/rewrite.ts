import { closeSync, openSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { posix } from 'node:path';
import { onDisk } from '../../../../git/paths.ts';
import { type Item, ifReadable } from './item.ts';
import { INSTALLERS_FILES } from './kinds.ts';
import type { Bytes, Relocation } from './relocation.ts';

/** Above the build.ninja of a large C++ project. */
const MAX_TEXT_BYTES = 32 * 1024 ** 2;
/** As git does, take a file for text if this much of it has no NUL. */
const PROBE_BYTES = 8000;
const PLUG_AND_PLAY = /(^|\/)\.pnp\.(cjs|data\.json)$/;

function readText(file: Buffer): Bytes | null {
  const descriptor = openSync(file, 'r');
  try {
    const start = Buffer.allocUnsafe(PROBE_BYTES);
    if (start.subarray(0, readSync(descriptor, start, { position: 0 })).includes(0)) return null;
    const text = readFileSync(descriptor, 'latin1');
    return text.includes('\0') ? null : text;
  } finally {
    closeSync(descriptor);
  }
}

const leaves = (path: Bytes): boolean => /^\.\.(\/|$)/.test(posix.normalize(path));

/** A relative link that leaves the checkout, as `npm link` makes, would lead nowhere from a workspace. */
function relocateLink({ path }: Item, target: Bytes, relocation: Relocation): Bytes {
  const folder = posix.dirname(path);
  if (!posix.isAbsolute(target) && !leaves(posix.join(folder, target))) return target;
  return relocation.inBytes(posix.resolve(relocation.source, folder, target));
}

/**
 * Yarn gives the way to its global cache from the project, as `../../cache`, or with the steps up counted:
 * https://yarnpkg.com/advanced/pnp-spec#virtual-folders
 */
function relocatePlugAndPlay({ path }: Item, text: Bytes, { source, root }: Relocation): Bytes {
  const folder = posix.dirname(path);
  const wayFrom = (start: Bytes, way: Bytes): Bytes =>
    leaves(posix.join(start, way)) ? posix.relative(posix.join(root, start), posix.join(source, start, way)) : way;
  return text
    .replace(/(?<="packageLocation": ")\.\.\/[^"]*(?=\/")/g, (way) => wayFrom(folder, way))
    .replace(
      /(?<="packageLocation": ")([^"]*)(\/__virtual__\/[^/"]+\/)(\d+)\/([^"]*)(?=\/")/g,
      (_, base, virtual, steps, rest) => {
        const parts = wayFrom(posix.join(folder, base), '../'.repeat(Number(steps)) + rest).split('/');
        const down = parts.filter((part) => part !== '..');
        return `${base}${virtual}${parts.length - down.length}/${down.join('/')}`;
      },
    );
}

/** Reading every file of every package would take seconds. */
export const mayNeedRewriting = ({ kind, path, isInPackages }: Item): boolean =>
  kind === 'link' || (kind === 'file' && (!isInPackages || INSTALLERS_FILES.test(path)));

/** A file's text or a link's target as the workspace needs it. Null if the source's will do. */
export function rewritten(source: string, item: Item, relocation: Relocation): Bytes | null {
  if (!item.stats || item.stats.size > MAX_TEXT_BYTES) return null;
  const place = onDisk(source, item.path);
  const before = ifReadable(() => (item.kind === 'link' ? readlinkSync(place, 'latin1') : readText(place)));
  if (before === null) return null;
  const after =
    item.kind === 'link'
      ? relocateLink(item, before, relocation)
      : relocation.inBytes(PLUG_AND_PLAY.test(item.path) ? relocatePlugAndPlay(item, before, relocation) : before);
  return after === before ? null : after;
}
