import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { endedEarly, isLive, partlyFailed } from '@zsw/core/contract';

const STUCK_AFTER_MS = 300_000;
const MAX_RESUMES = 25;
/** What the injected faults may cause. Any other failure is the product's own. */
const EXPECTED_FAILURES = ['interrupted', 'engine_crashed', 'model_failed', 'agents_failed'];
const SCHEMA = { type: 'object', required: ['answer'], properties: { answer: { type: 'string' } } };

export const WORKFLOW = `export const meta = { name: 'soak', description: 'Fans out, then edits in a worktree and applies' };
const fanned = await parallel(args.fanOut.map((prompt) => () => agent(prompt)));
const edit = await agent(args.edit, { isolation: 'worktree', details: true });
if (edit?.patch) await applyPatches([edit.id]);
return [...fanned, edit?.value];
`;

/** One top-level run, driven to its end as a patient user would. Each kind gives what must still hold at the very end. */
export class Job {
  #rig;
  #plan;
  #id;
  #killsBefore;

  constructor(rig, plan) {
    this.#rig = rig;
    this.#plan = plan;
  }

  async run() {
    this.#killsBefore = this.#kills;
    const expected = await this[this.#plan.kind]();
    const { status, output } = await this.#rig.call('runs.get', { id: this.#id });
    return { id: this.#id, status, output, patched: null, applied: null, ...expected };
  }

  async plain() {
    const call = await this.#startAgent({});
    this.#assertAnswered(call, (await this.#finish()).output);
  }

  async structured() {
    const call = await this.#startAgent({ schema: SCHEMA }, { isStructured: true });
    this.#assertAnswered(call, (await this.#finish()).structured.answer);
  }

  async conversation() {
    const first = await this.#startAgent({ conversation: true });
    await sleep(this.#plan.delayMs);
    const second = await this.#message();
    this.#assertAnswered(second, (await this.#finish()).output);
    const third = await this.#message();
    this.#assertAnswered(third, (await this.#finish()).output);
    assert(first.wasHeard, 'Its task never reached the model.');
    await this.#rig.call('runs.close', { id: this.#id });
  }

  async worktree() {
    const call = await this.#startAgent({ worktree: true }, { writes: true });
    this.#assertAnswered(call, (await this.#finish()).output);
    return { patched: call.key };
  }

  async applied() {
    const { patched } = await this.worktree();
    await this.#withDoomedClient('apply');
    const ids = [this.#id];
    assert.deepEqual((await this.#rig.call('patches.apply', { ids })).applied, ids);
    return { patched, applied: patched };
  }

  async cancelled() {
    const call = await this.#startAgent({ worktree: true }, { writes: true });
    await sleep(this.#plan.delayMs);
    const { run } = await this.#rig.call('runs.cancel', { id: this.#id });
    assert(!isLive(run.status) && run.status !== 'lost', `It is ${run.status} after a cancel.`);
    return { patched: call.hasWritten ? call.key : null };
  }

  async workflow() {
    const { ledger, home } = this.#rig;
    const { key, modelFault, usesShell } = this.#plan;
    const fanOut = [ledger.open(`${key}.a`), ledger.open(`${key}.b`, { modelFault })];
    const edit = ledger.open(`${key}.edit`, { usesShell, writes: true });
    const args = { fanOut: fanOut.map(({ prompt }) => prompt), edit: edit.prompt };
    await this.#start('workflows.start', { workflow: join(home.path, 'soak.js'), task: `<run ${key}>`, args });
    const { structured } = await this.#finish();
    for (const [at, call] of [...fanOut, edit].entries()) this.#assertAnswered(call, structured[at]);
    return { applied: edit.key };
  }

  get #kills() {
    return this.#rig.kills.host + this.#rig.kills.engine;
  }

  async #startAgent(options, behaviour?) {
    const call = this.#rig.ledger.open(this.#plan.key, { ...this.#plan, ...behaviour });
    await this.#start('agents.start', { task: call.prompt, ...options });
    return call;
  }

  async #start(name, request) {
    const { call, tryCall, repo } = this.#rig;
    const findStarted = async () =>
      (await call('runs.list', { limit: 500 })).runs.find(({ taskPreview }) => taskPreview === request.task);
    // The host refuses a start, storing nothing, if the engine is killed three times while asked for its model.
    const unlessKilled = (error) => {
      if (error.code !== 'engine_crashed' || this.#kills - this.#killsBefore < 2) throw error;
    };
    while (!this.#id) {
      const started = await tryCall(name, { cwd: repo, ...request }).catch(unlessKilled);
      this.#id = (started ?? (await findStarted()))?.id;
    }
    await this.#withDoomedClient(...(this.#plan.delayMs % 2 ? ['wait'] : ['logs', '--follow']));
  }

  /** A message that the host did not confirm may be lost, so another takes its place. */
  async #message() {
    for (;;) {
      const call = this.#rig.ledger.open(`${this.#plan.key}.${crypto.randomUUID()}`);
      if (await this.#rig.tryCall('agents.message', { id: this.#id, text: call.prompt })) return call;
    }
  }

  async #withDoomedClient(...args) {
    if (this.#plan.hasDoomedClient) await this.#rig.runDoomedClient([...args, '--id', this.#id], this.#plan.delayMs);
  }

  async #finish() {
    const { call, ledger } = this.#rig;
    const id = this.#id;
    for (let resumes = 0; resumes < MAX_RESUMES; resumes++) {
      const [run] = await call('runs.wait', { ids: [id], timeoutMs: STUCK_AFTER_MS });
      assert(!isLive(run.status), `${id} is stuck: ${run.status}, waiting for ${run.waitingFor}.`);
      const agents = run.kind === 'workflow' ? (await call('runs.list', { parentId: id })).runs : [];
      for (const { status, taskPreview } of agents)
        if (status === 'closed') ledger.noteFinished(ledger.find(taskPreview)[0]);
      for (const { failure } of [run, ...agents]) {
        const isExpected = !failure || EXPECTED_FAILURES.includes(failure.code);
        assert(isExpected, `${id} failed with ${failure?.code}: ${failure?.message}`);
      }
      if (!endedEarly(run.status) && !partlyFailed(run)) return run;
      await call(`${run.kind}s.resume`, { id });
    }
    assert.fail(`${id} has not finished after ${MAX_RESUMES} resumes.`);
  }

  /** A kill can fall between the model's answer and its storing. Nothing else excuses a second answer. */
  #assertAnswered(call, result) {
    const { key, answers } = call;
    this.#rig.ledger.noteFinished(call);
    assert(answers.includes(result), `${this.#id} gave ${JSON.stringify(result)}, not an answer to ${key}.`);
    const kills = this.#kills - this.#killsBefore;
    assert(answers.length <= 1 + kills, `${key} was answered ${answers.length} times, with ${kills} kills.`);
  }
}
