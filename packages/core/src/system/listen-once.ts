import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Duplex, PassThrough } from 'node:stream';

/**
 * A line to a child on a pty, which passes no extra pipe: a socket in a private folder that exists until the child
 * has connected. If `gone` settles first, the channel is a closed one.
 */
export async function listenOnce(gone: Promise<unknown>): Promise<{ address: string; channel: Promise<Duplex> }> {
  const folder = await mkdtemp(join(tmpdir(), 'zsw-'));
  const address = join(folder, 'channel');
  const server = createServer();
  const stopListening = () => rm(folder, { recursive: true, force: true }).finally(() => server.close());
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    await stopListening();
    throw error;
  }
  const connected = once(server, 'connection').then(([socket]) => socket as Duplex);
  const closed = gone.then(() => new PassThrough().destroy());
  return { address, channel: Promise.race([connected, closed]).finally(stopListening) };
}
