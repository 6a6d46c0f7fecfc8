import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { ZswError } from '../contract/index.ts';
import type { Launch } from '../system/node.ts';
import { endProcessGroup } from '../system/processes.ts';
import { redact, secretsIn } from './model-errors.ts';

const ERROR_TAIL_LENGTH = 4000;
const SHOWN_LENGTH = 400;
/** For an engine that saves its conversation once its input has closed. */
const TIME_TO_LEAVE_MS = 1500;

export interface PipedChild {
  input: Writable;
  output: Readable;
  /** Never rejects. Gives the error for whoever still needed the process. */
  exited: Promise<ZswError>;
  /** Ends the process and all that it started. */
  end(): Promise<void>;
}

/** Starts a program that speaks a protocol on its standard input and output. */
export function startPiped({ file, args, env }: Launch, cwd: string): PipedChild {
  const child = spawn(file, args, { cwd, env, detached: true });
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (text) => {
    said = (said + text).slice(-ERROR_TAIL_LENGTH);
  });
  // A write fails when the process has gone, which `exited` reports.
  child.stdin.on('error', () => {});
  const exited = new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(message));
    child.on('exit', (code, signal) => setImmediate(resolve, signal ?? `exit code ${code}`));
  }).then((how) => {
    const lastWords = redact(stripVTControlCharacters(said), secretsIn(env)).trim().slice(-SHOWN_LENGTH);
    const message = `The engine stopped (${how})${lastWords ? `: ${lastWords}` : '.'}`;
    return new ZswError('engine_crashed', message, 'Check that its program runs by itself, then resume the agent.');
  });

  async function end(): Promise<void> {
    child.stdin.end();
    await Promise.race([exited, new Promise((resolve) => setTimeout(resolve, TIME_TO_LEAVE_MS).unref())]);
    if (child.pid) await endProcessGroup(child.pid);
  }
  return { input: child.stdin, output: child.stdout, exited, end };
}
