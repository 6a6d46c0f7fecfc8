// What Node calls a pipe is a socket, and on Linux a program cannot open one as /dev/stdout or /dev/stderr.
import { execFile } from 'node:child_process';
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SYSTEM_PATH } from './search-path.ts';

/** Making them takes a process, so they are made several at a time. */
const BATCH = 16;

export interface Pipe {
  read: number;
  write: number;
}

const spare: Pipe[] = [];
let making: Promise<void> | undefined;

async function makePipes(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'zsw-pipes-'));
  try {
    const paths = Array.from({ length: BATCH }, (_, at) => join(folder, String(at)));
    await promisify(execFile)('mkfifo', paths, { env: { PATH: SYSTEM_PATH } });
    for (const path of paths)
      spare.push({ read: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), write: openSync(path, 'w') });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The descriptors of a real pipe. The caller closes both. */
export async function openPipe(): Promise<Pipe> {
  for (;;) {
    const pipe = spare.pop();
    if (pipe) return pipe;
    making ??= makePipes().finally(() => {
      making = undefined;
    });
    await making;
  }
}
