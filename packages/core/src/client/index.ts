import { setTimeout as sleep } from 'node:timers/promises';
import { ZswError } from '../contract/errors.ts';
import type { Environment } from '../contract/index.ts';
import { VERSION } from '../contract/version.ts';
import { dataPaths, usableSocket } from '../system/paths.ts';
import { type Client, connectToSocket } from './socket-client.ts';

export { loginLaunch } from '../system/login.ts';
export { dataPaths } from '../system/paths.ts';
export type { Client } from './socket-client.ts';

const ELECTION_LIMIT_MS = 60_000;
const RETRY_MS = 25;
/** The holder of the lock may have been on its way out, in which case someone has to try again. */
const RESTART_EVERY_MS = 2000;

/** The host that is running now, of whatever version, or null. */
export async function findHost(env: Environment): Promise<Client | null> {
  // A sandboxed command cannot open the host's socket, and is given a port or path that passes queries on.
  if (env.ZSW_HOST_RELAY) return connectToSocket(env.ZSW_HOST_RELAY, env);
  return connectToSocket(usableSocket(dataPaths(env)), env);
}

/** Loaded on demand: most commands find a host running, and should not pay for `child_process`. */
const startHeadless = async (env: Environment): Promise<void> => (await import('./headless.ts')).startHeadlessHost(env);

/** An idle headless host of another version makes way. One that someone relies on is left alone. */
async function retire(client: Client): Promise<void> {
  const { kind, version, liveRuns } = client.host;
  const { stopping } = kind === 'headless' ? await client.call('host.stop', { ifIdle: true }) : { stopping: false };
  if (stopping) return client.closed;
  client.close();
  throw new ZswError(
    'host_version_mismatch',
    `This is zsw ${VERSION}, but the host is ${version} and has ${liveRuns} live runs.`,
    kind === 'desktop'
      ? 'Quit the zsw app, then try again.'
      : 'Let them finish, or run `zsw host stop` and then `zsw resume --id ID` for each.',
  );
}

/**
 * Connects to the host of this environment's data folder, starting one if there is none.
 * `startHost` may lose the election to another process; the winner is found either way.
 */
export async function connect(
  env: Environment,
  startHost: (env: Environment) => Promise<unknown> = startHeadless,
): Promise<Client> {
  const deadline = Date.now() + ELECTION_LIMIT_MS;
  let nextStart = 0;
  while (Date.now() < deadline) {
    const client = await findHost(env);
    if (client?.host.version === VERSION) return client;
    if (client) {
      await retire(client);
    } else if (Date.now() >= nextStart) {
      await startHost(env);
      nextStart = Date.now() + RESTART_EVERY_MS;
    } else {
      await sleep(RETRY_MS);
    }
  }
  const { lock, hostLog } = dataPaths(env);
  throw new ZswError(
    'host_unavailable',
    `A process holds ${lock} but does not answer.`,
    `End that process, or see ${hostLog}.`,
  );
}
