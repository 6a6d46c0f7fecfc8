import { randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import type { Store } from '../../store/index.ts';
import { SandboxLeftovers } from '../../store/sandbox-leftovers.ts';
import { entryPath } from '../../system/paths.ts';
import { entryAt } from '../real-path.ts';
import { Placeholders } from './placeholders.ts';
import { type HostCalls, openThreadRpc, type RuntimeCalls, type SandboxPrograms } from './protocol.ts';

export type Runtime = BirpcReturn<RuntimeCalls, HostCalls>;

interface Member {
  mayConnect(address: string): Promise<boolean>;
  close(): Promise<void>;
}

/** What all runs' sandboxes share. The runtime's thread starts with the first command. */
export class Sandboxes {
  readonly hostSocket: string;
  readonly placeholders: Placeholders;
  readonly #leftovers: SandboxLeftovers;
  readonly #members = new Map<string, Member>();
  readonly #probes = new Map<string, Promise<string | null>>();
  readonly #tidied: Promise<unknown>;
  #thread: { worker: Worker; runtime: Runtime } | undefined;
  #scratch: string | undefined;
  #joined = 0;

  constructor({ database, paths }: Store) {
    this.hostSocket = paths.socket;
    this.#leftovers = new SandboxLeftovers(database);
    this.placeholders = new Placeholders(this.#leftovers);
    this.#tidied = this.#removeLeftovers();
  }

  get runtime(): Runtime {
    this.#thread ??= this.#startThread();
    return this.#thread.runtime;
  }

  /** Gives a name for the member's folder, in one that sandboxes cannot read. */
  join(member: Member): string {
    // Not in the data folder, which has to be read-only for a run in the home folder.
    if (!this.#scratch || !entryAt(this.#scratch)) this.#scratch = this.#makeScratch();
    const folder = join(this.#scratch, String(++this.#joined));
    this.#members.set(folder, member);
    return folder;
  }

  async leave(folder: string): Promise<void> {
    await removeScratch(folder);
    this.#members.delete(folder);
  }

  /** Why these programs cannot make a sandbox, or null. Only success is remembered, so that a repair counts at once. */
  async probe(programs: SandboxPrograms): Promise<string | null> {
    const key = JSON.stringify(programs);
    const probe = this.#probes.get(key) ?? this.runtime.probe(programs).catch(String);
    this.#probes.set(key, probe);
    const problem = await probe;
    if (problem) this.#probes.delete(key);
    return problem;
  }

  async close(): Promise<void> {
    await Promise.all([this.#tidied, ...[...this.#members.values()].map((member) => member.close())]);
    await this.#thread?.worker.terminate();
    await this.#removeLeftovers();
  }

  /** Recorded before it exists, so that no crash leaves it unknown. The name is short, since sockets go below it. */
  #makeScratch(): string {
    const path = join(realpathSync(tmpdir()), `zsw-sandbox-${randomBytes(4).toString('base64url')}`);
    this.#leftovers.add({ path, kind: 'scratch', content: null });
    mkdirSync(path, 0o700);
    return path;
  }

  #removeLeftovers(): Promise<unknown> {
    return Promise.allSettled(
      this.#leftovers.list().map(async (leftover) => {
        if (leftover.kind === 'placeholder') return this.placeholders.remove(leftover);
        await removeScratch(leftover.path);
        this.#leftovers.forget(leftover.path);
      }),
    );
  }

  #startThread(): { worker: Worker; runtime: Runtime } {
    // The runtime looks for `which` on PATH and for proxies in the environment, and the host's are some client's.
    const env = { PATH: ['/usr/bin', '/bin', process.env.PATH].join(delimiter) };
    const worker = new Worker(entryPath('sandbox'), { env });
    const runtime = openThreadRpc<RuntimeCalls, HostCalls>(worker, {
      mayConnect: async (session, address) => (await this.#members.get(dirname(session))?.mayConnect(address)) ?? false,
    });
    worker.on('error', (error) => console.error('The sandbox thread failed:', error));
    worker.on('exit', () => {
      this.#thread = undefined;
      runtime.$close(new Error('The sandbox thread has stopped.'));
    });
    return { worker, runtime };
  }
}

/** A command may have left something that cannot be removed, which is no reason for its run to fail. */
const removeScratch = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 2 }).catch(console.error);
