import { type MessagePort, parentPort } from 'node:worker_threads';
import { dataPaths } from '@zsw/core/client';
import type { Environment, Failure } from '@zsw/core/contract';
import { toFailure, ZswError } from '@zsw/core/contract/errors';
import { type Host, startHost } from '@zsw/core/host';
import { logErrorsTo } from './error-log.ts';

/** What the main thread tells this one. The app may quit before it has an environment to give. */
export type Order = { env: Environment } | 'stop';
/** What this thread tells the main one, in this order. */
export type Report = { startFailure: Failure | null } | 'stopped';

const port = parentPort as MessagePort;
const report = (message: Report): void => port.postMessage(message);

/** The host is a bundle of its own, with its own copy of `ZswError`. */
const failureOf = (error: Error): Failure =>
  toFailure(error.name === 'ZswError' ? ZswError.from(error as ZswError) : error);

async function standForElection(env: Environment): Promise<Host | null> {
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

const given = Promise.withResolvers<Environment>();
let election: Promise<Host | null> | undefined;
port.on('message', async (order: Order) => {
  if (order !== 'stop') given.resolve(order.env);
  else if (election) await (await election)?.stop();
  // In a worker, this ends only the thread.
  else process.exit();
});

const env = await given.promise;
logErrorsTo(dataPaths(env).hostLog);
// Libraries in the host look programs up on this thread's PATH.
process.env.PATH = env.PATH;

election = standForElection(env);
const host = await election;
if (host) {
  await host.stopped.catch(console.error);
  report('stopped');
}
process.exit();
