import { hash, randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import { LinuxSandbox } from '../../machines/local/sandbox/linux/linux-sandbox.ts';
import { openMacSandbox } from '../../machines/local/sandbox/macos.ts';
import type { SandboxPrograms } from '../../machines/local/sandbox/programs.ts';
import { type HostCalls, openThreadRpc, type RuntimeCalls } from '../../machines/local/sandbox/protocol.ts';
import type { Sandbox, SandboxOptions } from '../../machines/local/sandbox/sandbox.ts';
import { type Trial, trySandbox } from '../../machines/local/sandbox/trial.ts';
import type { Store } from '../../store/index.ts';
import { SandboxLeftovers } from '../../store/sandbox-leftovers.ts';
import { namesIn, removeFolder } from '../../system/folders.ts';
import { type DataPaths, entryPath } from '../../system/paths.ts';
import { entryAt } from '../../system/real-path.ts';
import { Placeholders } from './placeholders.ts';

type Runtime = BirpcReturn<RuntimeCalls, HostCalls>;

interface Member {
  mayConnect(address: string): Promise<boolean>;
  close(): Promise<void>;
}

/** What all runs' sandboxes share. The runtime's thread starts with the first command. */
export class Sandboxes {
  readonly placeholders: Placeholders;
  readonly #paths: DataPaths;
  readonly #leftovers: SandboxLeftovers;
  readonly #members = new Map<string, Member>();
  readonly #trials = new Map<string, Promise<Trial>>();
  readonly #tidied: Promise<unknown>;
  /** Of the sandboxes that are open, one for each. */
  readonly #cachesInUse: string[] = [];
  #thread: { worker: Worker; runtime: Runtime } | undefined;
  #scratch: string | undefined;
  #joined = 0;

  constructor({ database, paths }: Store) {
    this.#paths = paths;
    this.#leftovers = new SandboxLeftovers(database);
    this.placeholders = new Placeholders(this.#leftovers);
    this.#tidied = this.#removeLeftovers();
  }

  /** Gives the member an empty folder, in one that sandboxes cannot read. */
  join(member: Member): string {
    // Not in the data folder, whose path may be too long for a socket.
    if (!this.#scratch || !entryAt(this.#scratch)) this.#scratch = this.#makeScratch();
    const folder = join(this.#scratch, String(++this.#joined));
    mkdirSync(folder);
    this.#members.set(folder, member);
    return folder;
  }

  async leave(folder: string): Promise<void> {
    await removeScratch(folder);
    this.#members.delete(folder);
  }

  /** Agents' downloads are kept apart from those of checks, so that no agent can change what a check builds with. */
  async open(
    options: Omit<SandboxOptions, 'gateway' | 'cacheFolder' | 'onClosed'>,
    user: 'agent' | 'command',
  ): Promise<Sandbox> {
    const { folder, env, project, programs } = options;
    const caches = hash('sha256', project).slice(0, 16);
    const cacheFolder = join(realpathSync(this.#paths.state), 'caches', caches, `${user}s`);
    mkdirSync(cacheFolder, { recursive: true });
    const runtime = this.#runtime;
    const gateway = await runtime.openGateway(folder, env, this.#paths.socket);
    this.#cachesInUse.push(caches);
    const release = async (): Promise<void> => {
      this.#cachesInUse.splice(this.#cachesInUse.indexOf(caches), 1);
      await runtime.closeGateway(folder).catch(() => {});
    };
    try {
      const complete = { ...options, gateway, cacheFolder, onClosed: release };
      if (!programs.linux) return openMacSandbox(complete, runtime.wrapForMacOS);
      return await LinuxSandbox.open({
        ...complete,
        linux: programs.linux,
        socketFilter: await runtime.socketFilter(),
      });
    } catch (error) {
      await release();
      throw error;
    }
  }

  /** What these programs can do here. Only success is remembered, so that a repair counts at once. */
  async try(programs: SandboxPrograms): Promise<Trial> {
    const key = JSON.stringify(programs);
    const trying = this.#trials.get(key) ?? this.#try(programs);
    this.#trials.set(key, trying);
    const trial = await trying;
    if (trial.problem) this.#trials.delete(key);
    return trial;
  }

  /** Removes what runs have added to package caches, in the projects where none is at work. */
  async removeCaches(): Promise<void> {
    const caches = join(this.#paths.state, 'caches');
    const unused = namesIn(caches).filter((name) => !this.#cachesInUse.includes(name));
    await Promise.all(unused.map((name) => discardFolder(join(caches, name))));
  }

  async close(): Promise<void> {
    await Promise.all([this.#tidied, ...[...this.#members.values()].map((member) => member.close())]);
    await this.#thread?.worker.terminate();
    await this.#removeLeftovers();
  }

  get #runtime(): Runtime {
    this.#thread ??= this.#startThread();
    return this.#thread.runtime;
  }

  async #try(programs: SandboxPrograms): Promise<Trial> {
    const done = Promise.withResolvers<void>();
    const folder = this.join({ mayConnect: async () => false, close: () => done.promise });
    // On the data folder's file system, which is where overlays keep their writes.
    const place = join(realpathSync(this.#paths.state), `trial-${randomBytes(4).toString('hex')}`);
    this.#leftovers.add({ path: place, kind: 'scratch', content: null });
    try {
      return await trySandbox(place, (options) => this.open({ ...options, folder, programs, project: '/' }, 'command'));
    } finally {
      await Promise.all([removeScratch(place), this.leave(folder)]);
      done.resolve();
    }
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
      mayConnect: async (folder, address) => (await this.#members.get(folder)?.mayConnect(address)) ?? false,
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
const removeScratch = (folder: string): Promise<void> => removeFolder(folder).catch(console.error);

/** It leaves its place at once, so that a run that starts meanwhile begins a new one. */
function discardFolder(folder: string): Promise<void> {
  const trash = `${folder}-${randomBytes(4).toString('hex')}`;
  renameSync(folder, trash);
  return removeScratch(trash);
}
