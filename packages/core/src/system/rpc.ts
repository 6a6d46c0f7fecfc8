import type { Duplex } from 'node:stream';
import { type BirpcReturn, createBirpc } from 'birpc';
import split from 'split2';
import { type Failure, toFailure, ZswError } from '../contract/errors.ts';

const MAX_MESSAGE_LENGTH = 256 * 1024 * 1024;

export type Peer<Remote extends object> = BirpcReturn<Remote, object>;

/**
 * Two-way calls over a stream, one JSON message a line. A thrown error arrives as a `ZswError`.
 * When the stream closes, unanswered and later calls reject with `whenClosed`.
 */
export function openRpc<Remote extends object>(stream: Duplex, local: object, whenClosed: Failure): Peer<Remote> {
  const lines = stream.pipe(split('\n', JSON.parse, { maxLength: MAX_MESSAGE_LENGTH }));
  const peer = createBirpc<Remote, object>(local, {
    timeout: -1,
    on: (receive) => void lines.on('data', receive),
    post(line: string) {
      if (!stream.writable) return;
      // Everything sent in one tick leaves in one system call.
      stream.cork();
      stream.write(line);
      process.nextTick(() => stream.uncork());
    },
    serialize: (message) => `${JSON.stringify(message.e ? { ...message, e: toFailure(message.e) } : message)}\n`,
    deserialize: (message) => (message.e ? { ...message, e: ZswError.from(message.e) } : message),
    onRequest(request, next) {
      if (!stream.writable && request.i) throw ZswError.from(whenClosed);
      return next(request);
    },
  });
  lines.on('error', () => stream.destroy());
  stream.on('error', () => stream.destroy());
  stream.on('close', () => peer.$rejectPendingCalls(({ reject }) => reject(ZswError.from(whenClosed))));
  return peer;
}
