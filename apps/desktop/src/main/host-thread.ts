import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Failure } from '@zsw/core/contract';
import { toFailure } from '@zsw/core/contract/errors';
import type { Login } from '../host-thread/environment.ts';
import type { Report } from '../host-thread/index.ts';

/** One attempt to be the host. It has a thread of its own, since the main one passes every key and click to the page. */
export class HostThread {
  readonly login: Promise<Login>;
  /** Null if the host has started, or another process is the host. */
  readonly started: Promise<Failure | null>;
  /** It has ended without being told to: it lost the election, could not start, or died. */
  isSpent = false;
  readonly #worker: Worker;
  readonly #exited: Promise<void>;

  /** Without `knownLogin`, the thread asks the user's shell. */
  constructor(onStopped: () => void, knownLogin?: Login) {
    const login = Promise.withResolvers<Login>();
    const started = Promise.withResolvers<Failure | null>();
    const exited = Promise.withResolvers<void>();
    let hasStopped = false;
    this.login = login.promise;
    this.started = started.promise;
    this.#exited = exited.promise;
    this.#worker = new Worker(join(import.meta.dirname, 'host-thread.js'), { workerData: knownLogin })
      .on('message', (report: Report) => {
        if (report === 'stopped') hasStopped = true;
        else if ('login' in report) login.resolve(report.login);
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
  }

  stop(): Promise<void> {
    this.#worker.postMessage('stop');
    return this.#exited;
  }
}
