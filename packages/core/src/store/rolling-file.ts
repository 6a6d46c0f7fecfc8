import { appendFileSync, renameSync, statSync } from 'node:fs';
import { readBackwards } from './transcript-file.ts';

const PART_BYTES = 8 * 1024 ** 2;

export const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** A log that keeps its last 8 to 16 MB, in the file and an older part beside it. */
export class RollingFile {
  readonly #file: string;
  readonly #older: string;
  #bytes: number | null = null;

  constructor(file: string) {
    this.#file = file;
    this.#older = `${file}.1`;
  }

  append(text: string): void {
    this.#bytes ??= sizeOf(this.#file);
    if (this.#bytes > PART_BYTES) {
      renameSync(this.#file, this.#older);
      this.#bytes = 0;
    }
    appendFileSync(this.#file, text);
    this.#bytes += Buffer.byteLength(text);
  }

  tail(length: number): string {
    const newer = readBackwards(this.#file, length).bytes;
    return Buffer.concat([readBackwards(this.#older, length - newer.length).bytes, newer]).toString();
  }
}
