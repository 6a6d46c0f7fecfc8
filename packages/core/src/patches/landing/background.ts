import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import {
  type CheckedInput,
  type Environment,
  type Landing as LandingRecord,
  type Run,
  toFailure,
  ZswError,
} from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import { LandingOutcomes } from '../../store/landings.ts';
import type { ProjectCommands } from '../commands.ts';
import type { PatchRecords } from '../records.ts';
import type { Landing } from './index.ts';

const KEPT_DRY_RUNS = 100;
const CUT_SHORT = toFailure(
  new ZswError('interrupted', 'The host stopped during this landing.', 'Land the patches that still wait.'),
);

/** Landings that outlive the client that asked for them, and what came of them. */
export class BackgroundLandings extends EventEmitter<{ ended: [] }> {
  readonly #store: Store;
  readonly #records: PatchRecords;
  readonly #commands: ProjectCommands;
  readonly #landing: Landing;
  readonly #outcomes: LandingOutcomes;
  /** By subject. What a dry run found out is kept with the check's results, so it needs no storing here. */
  readonly #dryRuns = new LRUCache<string, LandingRecord>({ max: KEPT_DRY_RUNS });
  readonly #running = new Map<string, Promise<void>>();

  constructor(store: Store, records: PatchRecords, commands: ProjectCommands, landing: Landing) {
    super();
    this.#store = store;
    this.#records = records;
    this.#commands = commands;
    this.#landing = landing;
    this.#outcomes = new LandingOutcomes(store.database);
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  start(request: CheckedInput<'landings.start'>, env: Environment): { subject: string } {
    const { ids, check: command, dryRun } = request;
    const first = this.#store.runs.get(ids[0] as string);
    const subject = dryRun ? first.id : first.project;
    if (this.#running.has(subject)) {
      throw new ZswError('wrong_status', `A landing is under way for ${subject}.`, 'Wait for it, or stop it.');
    }
    const projectCheck = () => this.#commands.settingsOf(this.#records.get(first.id).project.root).check;
    const check = command ? { command, isProjects: command === projectCheck() } : null;
    const record = {
      landingId: randomUUID(),
      subject,
      ids,
      check,
      isDryRun: dryRun,
      startedAt: Date.now(),
      isRunning: false,
    };
    // What the next host finds if this one is killed.
    this.#keep({ ...record, failure: CUT_SHORT });
    const ended = this.#landing
      .apply({ ...request, landingId: record.landingId, asAccepted: !dryRun }, { env })
      .then(
        (result) => this.#keep({ ...record, result }),
        (error) => this.#keep({ ...record, failure: toFailure(error) }),
      )
      .catch(console.error)
      .finally(() => {
        this.#running.delete(subject);
        this.emit('ended');
      });
    this.#running.set(subject, ended);
    return { subject };
  }

  list(): LandingRecord[] {
    return [...this.#outcomes.all(), ...this.#dryRuns.values()].map((landing) =>
      this.#running.has(landing.subject)
        ? { ...landing, isRunning: true, failure: undefined, progress: this.#landing.progress(landing.landingId) }
        : landing,
    );
  }

  runsOf(subject: string): Run[] {
    const ids = this.list().find((landing) => landing.subject === subject)?.ids ?? [];
    return ids.flatMap((id) => this.#store.runs.find(id) ?? []);
  }

  dismiss(subject: string): void {
    if (!this.#running.has(subject)) this.#outcomes.remove(subject);
  }

  async idle(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  #keep(landing: LandingRecord): void {
    if (landing.isDryRun) this.#dryRuns.set(landing.subject, landing);
    else this.#outcomes.put(landing);
  }
}
