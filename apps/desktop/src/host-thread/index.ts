import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { dataPaths } from '@zsw/core/client';
import type { Failure } from '@zsw/core/contract';
import { toFailure, ZswError } from '@zsw/core/contract/errors';
import { type Host, startHost } from '@zsw/core/host';
import { logErrorsTo } from '../error-log.ts';
import { type Login, loginEnvironment } from './environment.ts';

/** What this thread tells the main one, in this order. The only message that it takes means "stop". */
export type Report = { login: Login } | { startFailure: Failure | null } | 'stopped';

const port = parentPort as MessagePort;
const report = (message: Report): void => port.postMessage(message);

/** The host is a bundle of its own, with its own copy of `ZswError`. */
const failureOf = (error: Error): Failure =>
  toFailure(error.name === 'ZswError' ? ZswError.from(error as ZswError) : error);

async function standForElection({ env }: Login): Promise<Host | null> {
  try {
    const host = await startHost({ kind: 'desktop', env });
    report({ startFailure: null });
    return host;
  } catch (error) {
    console.error(error);
    report({ startFailure: failureOf(error as Error) });
    return null;
  }
}

let election: Promise<Host | null> | undefined;
// In a worker, `exit` ends only the thread.
port.once('message', async () => (election ? (await election)?.stop() : process.exit()));

const login: Login = workerData ?? (await loginEnvironment(process.env));
report({ login });
logErrorsTo(dataPaths(login.env).hostLog);
// Libraries in the host look programs up on this thread's PATH.
process.env.PATH = login.env.PATH;

election = standForElection(login);
const host = await election;
if (host) {
  await host.stopped.catch(console.error);
  report('stopped');
}
process.exit();
