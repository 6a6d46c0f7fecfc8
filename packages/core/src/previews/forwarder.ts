import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { toFailure } from '../contract/index.ts';

/** What a browser is told when there is no server to pass it to. It is plain text, since it quotes a program. */
function badGateway(error: unknown): string {
  const { message, remedy } = toFailure(error);
  const headers = ['Content-Type: text/plain; charset=utf-8', 'X-Content-Type-Options: nosniff', 'Connection: close'];
  return ['HTTP/1.1 502 Bad Gateway', ...headers, '', `${message}\n\n${remedy}\n`].join('\r\n');
}

/** Listens on a free loopback port, and passes each connection on byte for byte, so WebSockets work too. */
export class Forwarder {
  readonly url: Promise<string>;
  readonly #server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => void this.#pass(socket));
  readonly #sockets = new Set<Socket>();
  readonly #connect: () => Promise<Duplex>;
  readonly #onTraffic: () => void;

  constructor(connect: () => Promise<Duplex>, onTraffic: () => void) {
    this.#connect = connect;
    this.#onTraffic = onTraffic;
    this.url = once(this.#server.listen(0, '127.0.0.1'), 'listening').then(
      () => `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/`,
    );
  }

  /** So that no browser goes on talking to a server that has been replaced. */
  dropConnections(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.url]);
    this.#server.close();
    this.dropConnections();
  }

  async #pass(socket: Socket): Promise<void> {
    socket.on('error', () => socket.destroy());
    try {
      const upstream = await this.#connect();
      if (socket.destroyed) return void upstream.destroy();
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
      // Either side may hang up at any time, and then both are closed.
      pipeline(socket, upstream, socket, () => {});
      socket.on('data', this.#onTraffic);
    } catch (error) {
      socket.resume().end(badGateway(error));
    }
  }
}
