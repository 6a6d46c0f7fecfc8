import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import {
  type AgentRun,
  isLive,
  type Run,
  type RunListing,
  toFailure,
  type WorkflowRun,
  ZswError,
} from '../contract/index.ts';
import type { Database } from './database.ts';
import type { Journal } from './journal.ts';
import { runCondition } from './run-filter.ts';

export type RunUpdate = Partial<Omit<AgentRun, 'kind' | 'id'> & Omit<WorkflowRun, 'kind' | 'id'>>;

interface RunEvents {
  /** After the commit. `before` is null for a new run. */
  changed: [run: Run, before: Run | null];
  removed: [run: Run];
}

const ID_PREFIXES = { agent: 'sa', workflow: 'wf' };
const RETRY_UNSAVED_MS = 2000;

const parse = ({ record }: { record: string }): Run => JSON.parse(record);

/** Every run's record: the one place where a run's state is read, changed and published. */
export class Runs extends EventEmitter<RunEvents> {
  readonly #database: Database;
  readonly #journal: Journal;
  readonly #waiters = new Map<string, PromiseWithResolvers<Run>>();
  /** Endings that the disk had no room for. */
  readonly #unsaved = new Map<string, Run>();
  #count: number | null = null;

  constructor(database: Database, journal: Journal) {
    super();
    this.#database = database;
    this.#journal = journal;
    // Every watch listens.
    this.setMaxListeners(0);
  }

  newId(kind: Run['kind']): string {
    const id = `${ID_PREFIXES[kind]}-${randomBytes(4).toString('hex')}`;
    return this.find(id) ? this.newId(kind) : id;
  }

  create(run: Run, task: string): void {
    this.#database.transaction(() => {
      this.#database.run('INSERT INTO runs (id, record) VALUES (?, ?)', run.id, JSON.stringify(run));
      this.setField(run.id, 'task', task);
      this.#database.afterCommit(() => this.#recount(run, 1));
      this.#recordChange(run, null);
    });
  }

  find(id: string): Run | null {
    const row = this.#database.get<{ record: string }>('SELECT record FROM runs WHERE id = ?', id);
    return this.#unsaved.get(id) ?? (row ? parse(row) : null);
  }

  get(id: string): Run;
  get<Kind extends Run['kind']>(id: string, kind: Kind): Extract<Run, { kind: Kind }>;
  get(id: string, kind?: Run['kind']): Run {
    const run = this.find(id);
    if (!run)
      throw new ZswError('run_not_found', `There is no run with the id "${id}".`, 'Run `zsw list` to see the ids.');
    if (kind && run.kind !== kind) {
      const [wanted, listing] = kind === 'agent' ? ['an agent', `zsw list --parent ${id}`] : ['a workflow', 'zsw list'];
      throw new ZswError('invalid_input', `${id} is not ${wanted}.`, `Give the id of ${wanted}: see \`${listing}\`.`);
    }
    return run;
  }

  update(id: string, changes: RunUpdate): Run {
    return this.#database.transaction(() => {
      const before = this.get(id);
      const run = { ...before, ...changes } as Run;
      this.#database.run('UPDATE runs SET record = ? WHERE id = ?', JSON.stringify(run), id);
      this.#recordChange(run, before);
      return run;
    });
  }

  /**
   * Takes a run out of the live statuses, in one transaction with `alongside`. It never throws: if the ending cannot
   * be stored, the run is shown as failed for that reason and stored so later, rather than staying "running".
   */
  end(id: string, changes: RunUpdate & Pick<Run, 'status'>, alongside?: () => void): Run {
    const ending = { endedAt: Date.now(), waitingFor: null, requests: [], dismissed: false, ...changes };
    try {
      return this.#database.transaction(() => {
        alongside?.();
        return this.update(id, ending);
      });
    } catch (error) {
      const before = this.get(id);
      const run = { ...before, ...ending, status: 'error', failure: toFailure(error) } as Run;
      this.#unsaved.set(id, run);
      this.#saveLater(id);
      this.#publish(run, before);
      return run;
    }
  }

  /** Its record at the first moment, from now on, when it is not live. */
  async settled(id: string): Promise<Run> {
    const run = this.get(id);
    if (!isLive(run.status)) return run;
    const waiter = this.#waiters.get(id) ?? Promise.withResolvers<Run>();
    this.#waiters.set(id, waiter);
    return waiter.promise;
  }

  /** Removes a run and all that the database holds about it. */
  remove(run: Run): void {
    this.#database.transaction(() => {
      this.#database.run('DELETE FROM runs WHERE id = ?', run.id);
      this.#database.afterCommit(() => {
        this.#recount(run, -1);
        this.emit('removed', run);
      });
    });
  }

  /** Reads a JSON value kept beside the record: `task`, `structured`, or one that its owner names. */
  field<Value>(id: string, name: string): Value | null {
    const row = this.#database.get<{ value: string }>(
      'SELECT value FROM run_fields WHERE run_id = ? AND name = ?',
      id,
      name,
    );
    return row ? JSON.parse(row.value) : null;
  }

  /** That value of every run that has it. */
  everyField<Value>(name: string): Value[] {
    const rows = this.#database.all<{ value: string }>('SELECT value FROM run_fields WHERE name = ?', name);
    return rows.map(({ value }) => JSON.parse(value));
  }

  setField(id: string, name: string, value: unknown): void {
    this.#database.run('INSERT OR REPLACE INTO run_fields VALUES (?, ?, ?)', id, name, JSON.stringify(value ?? null));
  }

  list({ parentId, after, ...filter }: RunListing): { runs: Run[]; more: boolean } {
    const { sql, values } = runCondition(filter);
    const older = after ? 'AND (started_at, seq) < (SELECT started_at, seq FROM runs WHERE id = ?)' : '';
    const runs = this.#select(
      `parent_id IS ? AND ${sql} ${older} ORDER BY started_at DESC, seq DESC LIMIT ?`,
      parentId ?? null,
      ...values,
      ...(after ? [after] : []),
      filter.limit + 1,
    );
    return { runs: runs.slice(0, filter.limit), more: runs.length > filter.limit };
  }

  /** In the order that they started. */
  children(id: string): Run[] {
    return this.#select('parent_id = ? ORDER BY started_at, seq', id);
  }

  /** The attempts at one task. */
  attempts(group: string): Run[] {
    return this.#select('attempt_group = ?', group);
  }

  /** All runs that are live or have a console, and runs without a parent that still need the user. */
  unfinished(): Run[] {
    return this.#select('on_board ORDER BY started_at');
  }

  /** The agents of workflows whose patches wait for the user. */
  agentsToReview(): Run[] {
    return this.#select("parent_id IS NOT NULL AND record ->> '$.patch.state' = 'pending' ORDER BY started_at");
  }

  /** Runs without a parent. */
  get count(): number {
    this.#count ??= this.#database.get<{ n: number }>('SELECT count(*) AS n FROM runs WHERE parent_id IS NULL')?.n ?? 0;
    return this.#count;
  }

  /** The projects of the latest runs, newest first. */
  recentProjects(): string[] {
    return [...new Set(this.list({ limit: 200 }).runs.map(({ project }) => project))];
  }

  #select(where: string, ...values: (string | number | null)[]): Run[] {
    const rows = this.#database.all<{ record: string }>(`SELECT record FROM runs WHERE ${where}`, ...values);
    return rows.map(parse).map((run) => this.#unsaved.get(run.id) ?? run);
  }

  #recount({ parentId }: Run, by: number): void {
    if (parentId === null && this.#count !== null) this.#count += by;
  }

  #recordChange(run: Run, before: Run | null): void {
    if (run.status !== before?.status) this.#journal.append(run.id, 'status', run.status);
    this.#database.afterCommit(() => {
      this.#unsaved.delete(run.id);
      this.#publish(run, before);
    });
  }

  #publish(run: Run, before: Run | null): void {
    if (!isLive(run.status)) {
      this.#waiters.get(run.id)?.resolve(run);
      this.#waiters.delete(run.id);
    }
    this.emit('changed', run, before);
  }

  #saveLater(id: string): void {
    setTimeout(() => {
      try {
        if (this.#unsaved.has(id)) this.update(id, {});
      } catch {
        this.#saveLater(id);
      }
    }, RETRY_UNSAVED_MS).unref();
  }
}
