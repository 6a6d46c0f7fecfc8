import { redactorFor } from '../../access/index.ts';
import { type AgentRun, type Environment, toFailure, ZswError } from '../../contract/index.ts';
import type { Engine, HandoverEvent } from '../../engines/engine.ts';
import { markedEnv } from '../../system/processes.ts';
import type { AgentDependencies } from '../dependencies.ts';
import { Recorder } from '../recorder.ts';
import { checkCapabilities } from '../routing.ts';
import { moveToSession, type Session, specOf, trustedSpecOf } from '../spec.ts';
import type { Screen } from './screen.ts';

type Ready = { engine: Required<Pick<Engine, 'takeOver'>>; session: string };

/** Throws unless the agent has a conversation that its engine can open. */
export function checkTakeOver({ store: { runs }, engines }: AgentDependencies, id: string): Ready {
  const engine = engines.get(runs.get(id, 'agent').engine);
  specOf(runs, id);
  checkCapabilities(engine, { takeOver: true });
  const saved = runs.field<Session>(id, 'session');
  // Until its first turn, a fork's conversation is still another agent's.
  if (saved && !saved.fork) return { engine: engine as Ready['engine'], session: saved.session };
  throw new ZswError('wrong_status', `${id} has no conversation yet.`, 'Try again once it has begun to work.');
}

/** Runs the engine's own interface on the agent's conversation, under the agent's guard, until the user leaves it. */
export async function runInterface(
  dependencies: AgentDependencies,
  { id: runId, project, access, model, thinking, engine: name }: AgentRun,
  screen: Screen,
  cwd: string,
  clientEnv: Environment,
): Promise<void> {
  const { store, guards, trust, engineEnv } = dependencies;
  const { engine, session } = checkTakeOver(dependencies, runId);
  const { instructions, tools, hideSkills, plugins } = trustedSpecOf(store.runs, trust, runId);
  const env = await engineEnv(project, clientEnv);
  const ended = new AbortController();
  const signal = AbortSignal.any([screen.signal, ended.signal]);
  const guard = guards.open({ runId, cwd, access, env: markedEnv(clientEnv, runId), signal });
  const log = store.logs.open(runId);
  const recorder = new Recorder(store, runId, log, redactorFor(clientEnv, cwd, project));
  // The user may take as long as they like.
  recorder.close();

  function record(event: HandoverEvent): void {
    if (event.type === 'session') moveToSession(store.runs, runId, event.session);
    else if (event.type === 'typed') recorder.userSaid(event.text, false);
    // A retry is for the interface to show: on the record it would replace what the agent is waiting for.
    else if (event.type !== 'steered' && event.type !== 'retry') recorder.record(event);
  }
  function emit(event: HandoverEvent): void {
    try {
      if (!ended.signal.aborted) record(event);
    } catch (error) {
      screen.show(`\r\n${toFailure(error).message}\r\n`);
      screen.close();
    }
  }

  try {
    const place = {
      runId,
      cwd,
      env,
      stateDir: store.paths.runDir(runId),
      projectTrusted: trust.covers({ id: runId, project }, cwd),
    };
    const role = { model: model ?? '', thinking, instructions, tools, hideSkills, plugins, access };
    const launch = await engine.takeOver({ ...place, ...role, session, guard, signal, emit });
    recorder.notice('info', `You took over in the interface of ${name}.`);
    const exitCode = await screen.run({ ...launch, env: markedEnv(launch.env, runId) }, cwd, runId);
    if (exitCode !== 0 && !screen.signal.aborted) {
      const message = `The interface of ${name} ended with exit code ${exitCode}.\n${screen.lastWords}`;
      throw new ZswError('engine_crashed', message, 'Take over again, or message the agent.');
    }
    recorder.notice('info', `You left the interface of ${name}.`);
  } finally {
    ended.abort();
    recorder.endTurn();
    log.close();
    await guard.close();
  }
}
