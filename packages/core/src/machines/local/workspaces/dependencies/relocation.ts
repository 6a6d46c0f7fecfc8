import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { displayPath, toGitPath } from '../../../../git/paths.ts';
import type { Workspace } from '../../../../system/workspace.ts';

/** Text or a path with one character for each byte, so that a file in any encoding comes through whole. */
export type Bytes = string;

export type Places = Pick<Workspace, 'root' | 'folder' | 'source' | 'project'>;

/** What may stand in a name without ending it. Any other character may or may not belong to the name. */
const PLAIN = String.raw`\w.@+~%\x80-\xff-`;
const NOT_PLAIN = new RegExp(`[^${PLAIN}]`, 'g');
const UP_TO_A_SLASH = /[^/\r\n\0]{1,255}/y;
const LONGEST_PATH = 4096;

const endsName = (next: string | undefined): boolean => next === undefined || next.search(NOT_PLAIN) === 0;
const isAt = (path: Bytes, folder: Bytes): boolean => path === folder || path.startsWith(`${folder}/`);

/** Matches the slash that begins an absolute path: by itself, in a flag such as `-I/usr`, or in a file URL. */
function pathStarts(): RegExp {
  const tops = readdirSync('/', 'latin1').map((name) => name.replace(/\W/g, '\\$&'));
  return new RegExp(`/(?=${tops.join('|')})(?<=(?:^|[^/)}${PLAIN}]|(?<!\\w)-[A-Za-z]+|:///?)/)`, 'g');
}

/** Turns the paths that name the checkout, however they are spelled, into paths in a workspace. */
export class Relocation {
  readonly root: Bytes;
  readonly source: Bytes;
  /** The first that a path is in decides. */
  readonly #moves: { from: Bytes; to?: Bytes }[];
  readonly #starts = pathStarts();
  readonly #realPaths = new Map<Bytes, Bytes | null>();

  constructor({ root, folder, source, project }: Places) {
    this.root = toGitPath(root);
    this.source = toGitPath(source);
    this.#moves = [
      ...[root, folder, project.commonDir].map((stays) => ({ from: toGitPath(stays) })),
      ...[source, project.root].map((origin) => ({ from: toGitPath(origin), to: this.root })),
    ].sort((a, b) => b.from.length - a.from.length);
  }

  inBytes(text: Bytes): Bytes {
    let result = '';
    let done = 0;
    for (const { index } of text.matchAll(this.#starts)) {
      const found = index >= done && this.#moveAt(text, index);
      if (!found) continue;
      result += text.slice(done, index) + found.to;
      done = found.end;
    }
    return result + text.slice(done);
  }

  inText(text: string): string {
    return displayPath(this.inBytes(toGitPath(text)));
  }

  /** Follows a path on disk until it enters the checkout. Only the disk can tell where one with a space ends. */
  #moveAt(text: Bytes, start: number): { end: number; to: Bytes } | null {
    let real = '';
    for (let end = start; text[end] === '/'; ) {
      UP_TO_A_SLASH.lastIndex = end + 1;
      const stretch = UP_TO_A_SLASH.exec(text)?.[0] ?? '';
      const lengths = [...stretch.matchAll(NOT_PLAIN).map(({ index }) => index), stretch.length];
      const length = lengths.findLast((length) => length > 0 && this.#realPath(`${real}/${stretch.slice(0, length)}`));
      if (!length) return null;
      real = this.#realPath(`${real}/${stretch.slice(0, length)}`) as Bytes;
      end += 1 + length;
      if (!this.#moves.some(({ from }) => isAt(real, from))) continue;

      const whole = real + text.slice(end, end + LONGEST_PATH);
      const move = this.#moves.find(({ from }) => whole.startsWith(from) && endsName(whole[from.length]));
      if (!move?.to) return null;
      return { end: end + Math.max(0, move.from.length - real.length), to: move.to + real.slice(move.from.length) };
    }
    return null;
  }

  #realPath(path: Bytes): Bytes | null {
    if (!this.#realPaths.has(path)) {
      const bytes = Buffer.from(path, 'latin1');
      try {
        const exists = lstatSync(bytes, { throwIfNoEntry: false });
        this.#realPaths.set(path, exists ? realpathSync.native(bytes, 'latin1') : null);
      } catch {
        this.#realPaths.set(path, null);
      }
    }
    return this.#realPaths.get(path) ?? null;
  }
}
