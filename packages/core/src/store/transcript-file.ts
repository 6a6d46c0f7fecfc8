import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import type { TranscriptItem, TranscriptPage } from '../contract/index.ts';

const PAGE_BYTES = 256 * 1024;
/** Above any line that zsw writes. A longer one is damage, and is passed over without being loaded. */
const MAX_LINE_BYTES = 8 * 1024 * 1024;
const NEWLINE = 0x0a;

/** Up to `length` bytes that end at `end`, or at the end of the file. */
export function readBackwards(file: string, length: number, end = Infinity): { bytes: Buffer; start: number } {
  if (!existsSync(file)) return { bytes: Buffer.alloc(0), start: 0 };
  const descriptor = openSync(file, 'r');
  try {
    const stop = Math.min(end, fstatSync(descriptor).size);
    const start = Math.max(0, stop - length);
    const bytes = Buffer.allocUnsafe(stop - start);
    return { bytes: bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start)), start };
  } finally {
    closeSync(descriptor);
  }
}

/** A line cut off by a crash or a full disk gives nothing. */
export function parseLine(line: string): TranscriptItem[] {
  try {
    const item = JSON.parse(line);
    return typeof item?.seq === 'number' ? [item] : [];
  } catch {
    return [];
  }
}

/** The whole lines just before `before`. Time and memory depend on the page, not on the file. */
export function readTranscriptPage(file: string, before = Infinity): TranscriptPage {
  let end = before;
  let length = PAGE_BYTES;
  while (true) {
    const { bytes, start } = readBackwards(file, length, end);
    const firstLine = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || bytes.length;
    const items = bytes.toString('utf8', firstLine).split('\n').flatMap(parseLine);
    if (items.length > 0 || start === 0) return { items, earlier: start + firstLine || null };
    if (firstLine < bytes.length) end = start + firstLine;
    else if (length < MAX_LINE_BYTES) length *= 2;
    else end = start;
  }
}
