import { once } from 'node:events';
import { isatty } from 'node:tty';
import { inert } from './inert.ts';

type Part = { base64: string; next: number | null };

/** Prints a file that the host gives in parts. */
export async function printBytes(read: (offset: number) => Promise<Part>): Promise<void> {
  const decoder = new TextDecoder();
  for (let offset: number | null = 0; offset !== null; ) {
    const part: Part = await read(offset);
    const bytes = Buffer.from(part.base64, 'base64');
    // A file or pipe gets the exact bytes. A terminal would obey the escape sequences among them.
    const output = isatty(1) ? inert(decoder.decode(bytes, { stream: true })) : bytes;
    if (!process.stdout.write(output)) await once(process.stdout, 'drain');
    offset = part.next;
  }
}
