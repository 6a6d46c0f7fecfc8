import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Failure } from '@zsw/core/contract';
import { toFailure } from '@zsw/core/contract/errors';
import type { Order, Report } from '../host-thread.ts';
import type { Login } from './login.ts';

/** One attempt to be the host. It has a thread of its own, since the main one passes every key and click to the page. */
export class HostThread {
  /** Null if the host has started, or another process is the host. */
  readonly started: Promise<Failure | null>;
  /** It has ended without being told to: it lost the election, could not start, or died. */
  isSpent = false;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;

  /** The thread gets ready while the user's shell is still being asked. */
  constructor(login: Promise<Login>, onStopped: () => void) {
    const started = Promise.withResolvers<Failure | null>();
    const exited = Promise.withResolvers<void>();
    let hasStopped = false;
    this.started = started.promise;
    this.#exited = exited.promise;
    this.#worker = new Worker(join(import.meta.dirname, 'host-thread.js'))
      .on('message', (report: Report) => {
        if (report === 'stopped') hasStopped = true;
        else started.resolve(report.startFailure);
      })
      .on('error', (error) => {
        console.error(error);
        started.resolve(toFailure(error));
      })
      .on('exit', () => {
        this.isSpent = !hasStopped;
        exited.resolve();
        if (hasStopped) onStopped();
      });
    void login.then(({ env }) => this.#order({ env }));
  }

  stop(): Promise<void> {
    this.#order('stop');
    return this.#exited;
  }

  #order(order: Order): void {
    this.#worker.postMessage(order);
  }
}
