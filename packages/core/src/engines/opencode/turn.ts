import type { Failure } from '../../contract/index.ts';
import { unlessAborted } from '../../system/abort.ts';
import { GRACE_MS } from '../../system/processes.ts';
import { requestFailure, stopFailure } from '../acp/failures.ts';
import type { RunningTurn, Turn, TurnOutcome } from '../engine.ts';
import type { Lease } from '../shared/processes/process-pool.ts';
import { asPlainPrompt } from '../shared/turns/plain-prompt.ts';
import { type Supervised, supervise } from '../shared/turns/supervise.ts';
import { Gate } from './gate.ts';
import { HOW_TO_LOG_IN, type Progress } from './progress.ts';
import type { Equipment } from './protocol.ts';
import type { OpenCodeServer } from './server.ts';
import { equipmentOf } from './settings.ts';

const elsewhere = (cwd: string): Failure => ({
  code: 'not_supported',
  message: `OpenCode cannot take this conversation to ${cwd}.`,
  remedy: 'Fork it within its own repository, or start a new agent.',
});

/** Runs a turn as one session of a shared process. */
export function runTurn(turn: Turn, lease: (equipment: Equipment) => Lease<OpenCodeServer>): RunningTurn {
  const { cwd, model, signal } = turn;
  let running: { gate: Gate; leased: Lease<OpenCodeServer> } | undefined;
  /** A prompt that is sent during a turn joins it. Each is answered when OpenCode is idle again. */
  const answers: Promise<string>[] = [];
  let send: ((text: string) => void) | null = null;
  /** OpenCode takes messages in concurrently, so each waits for the one before. */
  let inOrder: Promise<unknown> = Promise.resolve();

  async function converse(server: OpenCodeServer, gate: Gate): Promise<Failure | null> {
    const { agent } = server;
    const { progress } = gate;
    const session = await agent.open(turn);
    const { plugin } = server.link;
    if (turn.session && !(await plugin.moveSession(cwd, session.id))) return elsewhere(cwd);
    await agent.chooseModel(session, model);
    signal.throwIfAborted();
    progress.session = session.id;
    server.link.attach(session.id, gate);
    agent.listen(session.id, (update) => gate.updates.receive(update));
    send = (text) => {
      const answer = agent.prompt(session.id, asPlainPrompt(text));
      answers.push(answer);
      inOrder = Promise.race([progress.admitted, answer, outcome]).catch(() => {});
    };
    send(turn.prompt);
    try {
      let reason = 'end_turn';
      for (const answer of answers) reason = await answer;
      return stopFailure(model, reason);
    } finally {
      send = null;
      await plugin.flush().catch(() => {});
    }
  }

  function failureOf(error: unknown, { status, secrets }: Progress): Failure {
    // ACP's error leaves out the HTTP status, which is what tells a rate limit from a refused key.
    if (status && error instanceof Error && error.name === 'RequestError') {
      error.message = error.message.replace(/^(Internal error: )?/, `${status} `);
    }
    return requestFailure(model, error, HOW_TO_LOG_IN, [...secrets]);
  }

  async function run(supervised: Supervised): Promise<TurnOutcome> {
    running = { gate: new Gate(supervised), leased: lease(equipmentOf(supervised)) };
    const { gate, leased } = running;
    const { progress, updates } = gate;
    const conversation = leased.worker.inDirectory(cwd, () => converse(leased.worker, gate));
    const answered = unlessAborted(conversation, signal)
      .catch((error) => failureOf(error, progress))
      .then((failure) => ({ failure: progress.failure ?? failure }));
    const ending = await Promise.race([answered, progress.givenUp]);
    // Only ACP's chunks hold a text that was left unfinished.
    return { ...ending, text: (!ending.failure && progress.text) || updates.text };
  }

  /** Once the turn is detached, the plugin can neither use a tool nor call the model for it. */
  async function leave(): Promise<void> {
    send = null;
    if (!running) return;
    const { gate, leased } = running;
    const { session } = gate.progress;
    const closed = session && leased.worker.agent.close(session);
    await unlessAborted(Promise.resolve(closed), AbortSignal.timeout(2 * GRACE_MS)).catch(() => {});
    leased.worker.link.detach(gate);
    gate.progress.end();
    await leased.release();
  }

  let steering = Promise.resolve(true);
  function steer(text: string): Promise<boolean> {
    steering = steering.then(async () => {
      await inOrder;
      send?.(text);
      return send !== null;
    });
    return steering;
  }

  const outcome = supervise(turn, { run, leave, lastText: () => '' });
  return { outcome, steer, resize() {} };
}
