import { connect, createServer, type Server, type Socket } from 'node:net';
import { type Failure, ZswError } from '../../../contract/errors.ts';
import type { CallName, FeedEvent } from '../../../contract/index.ts';
import { VERSION } from '../../../contract/version.ts';
import { openRpc } from '../../../system/rpc.ts';

/** These only read the host's records. Other queries open files or start programs, outside the sandbox. */
const RELAYED = new Set<CallName>([
  ...(['host.status', 'runs.list', 'runs.get', 'runs.search', 'runs.wait'] as const),
  ...(['transcript.read', 'feed.watch', 'feed.unwatch'] as const),
]);

const NOT_RELAYED: Failure = {
  code: 'nested_call',
  message: 'A sandboxed command may look at runs, and ask nothing else of zsw.',
  remedy: 'Do the work in this agent, or ask whoever started it.',
};
const HUNG_UP: Failure = { code: 'host_unavailable', message: 'The zsw host stopped.', remedy: 'Try again.' };

function relay(inside: Socket, hostSocket: string): void {
  const outside = connect(hostSocket);
  const feed = (event: FeedEvent): void => void client.feed.asEvent(event);
  const host = openRpc<{ call(name: CallName, input: unknown): unknown }>(outside, { feed }, HUNG_UP);
  const call = (name: CallName, input: unknown): unknown => {
    if (name === 'host.hello') return host.call(name, { version: VERSION, env: { ZSW_NESTED: '1' } });
    if (RELAYED.has(name)) return host.call(name, input);
    throw ZswError.from(NOT_RELAYED);
  };
  const client = openRpc<{ feed(event: FeedEvent): void }>(inside, { call }, HUNG_UP);
  inside.on('close', () => outside.destroy());
  outside.on('close', () => inside.destroy());
}

/** What `zsw` reaches from inside a sandbox in place of the host, whatever its environment says. */
export const createHostRelay = (hostSocket: string): Server => createServer((inside) => relay(inside, hostSocket));
