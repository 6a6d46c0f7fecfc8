import { request } from 'node:http';
import type { Duplex } from 'node:stream';
import { isLive, type Run } from '../contract/index.ts';
import { listenersAmong } from '../system/listening.ts';
import { commandMark, markedProcesses } from '../system/processes.ts';

const PROBE_MS = 2000;

/** What a port answers to a browser's first request, best first. A dev server may be slow because it is compiling. */
const ANSWERS = ['page', 'slow', 'other', 'error', 'not-http'] as const;
type Answer = (typeof ANSWERS)[number];

/** The ports that the processes with this mark listen on, lowest first. */
export async function portsOf(mark: string): Promise<number[]> {
  const listeners = await listenersAmong((await markedProcesses(mark)).map(({ pid }) => pid));
  return [...new Set(listeners.map(({ port }) => port))].sort((a, b) => a - b);
}

/** Those of an agent's own commands. Once it has ended they are on their way out, if they have not gone yet. */
export const portsOfAgent = async ({ id, status }: Run): Promise<number[]> =>
  isLive(status) || status === 'idle' ? portsOf(commandMark(id)) : [];

export async function probe(connection: Duplex, port: number): Promise<Answer> {
  const { promise, resolve } = Promise.withResolvers<Answer>();
  const signal = AbortSignal.timeout(PROBE_MS);
  request({ createConnection: () => connection, signal, headers: { host: `localhost:${port}`, accept: 'text/html' } })
    .on('response', ({ statusCode = 0, headers }) => {
      if (statusCode >= 400) resolve('error');
      else resolve(headers.location || headers['content-type']?.includes('html') ? 'page' : 'other');
    })
    .on('error', () => resolve(signal.aborted ? 'slow' : 'not-http'))
    .end();
  return promise.finally(() => connection.destroy());
}

/** The port that a person would open: a page before an API, and that before a debugger or a database. */
export async function choosePort(ports: number[], connect: (port: number) => Duplex): Promise<number> {
  if (ports.length === 1) return ports[0] as number;
  const ranks = await Promise.all(ports.map(async (port) => ANSWERS.indexOf(await probe(connect(port), port))));
  return ports[ranks.indexOf(Math.min(...ranks))] as number;
}
