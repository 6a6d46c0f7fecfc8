import { redactorFor } from '../access/index.ts';
import type { AgentRun, Environment } from '../contract/index.ts';
import type { TurnOutcome } from '../engines/engine.ts';
import type { RunLog } from '../store/run-log.ts';
import { markedEnv } from '../system/processes.ts';
import { Conversation, type ConversationListener } from './conversation.ts';
import type { AgentDependencies } from './dependencies.ts';
import { Recorder } from './recorder.ts';
import { recordServers } from './servers.ts';
import { trustedSpecOf } from './spec.ts';
import { structuredAnswer } from './structured-answer.ts';

interface Asking extends ConversationListener {
  run: AgentRun;
  /** The client's. */
  env: Environment;
  cwd: string;
  log: RunLog;
  signal: AbortSignal;
  /** Gives the conversation that messages can join, and null once they cannot. */
  onConversation(conversation: Conversation | null): void;
  /** Called before any tidying up, so that an answer that was paid for is stored at once. */
  onAnswer(answer: TurnOutcome): void;
}

/** One answer to what is in an agent's inbox: guarded, recorded, held to its schema, and free of the user's keys. */
export async function askEngine(
  { store, engines, guards, trust, engineEnv }: AgentDependencies,
  { run, env: clientEnv, cwd, log, signal, onConversation, onAnswer, ...listener }: Asking,
): Promise<void> {
  const { id: runId, project, access, model, thinking, runnerKind } = run;
  const spec = trustedSpecOf(store.runs, trust, runId);
  const env = await engineEnv(project, clientEnv);
  const guard = guards.open({ runId, cwd, access, env: markedEnv(clientEnv, runId), signal });
  const redactor = redactorFor(clientEnv, cwd, project);
  const recorder = new Recorder(store, runId, log, redactor);
  let keepsRunning = false;
  try {
    const stray = engines.straySettings;
    if (stray) recorder.notice('warning', `${stray.message} ${stray.remedy}`);
    const place = { runId, cwd, env, stateDir: store.paths.runDir(runId), projectTrusted: trust.covers(run, cwd) };
    // A project's hooks and a package's plugins run outside the sandbox, and may need what is installed.
    if (spec.plugins.length > 0 || (place.projectTrusted && trust.hasEngineCode(cwd))) await guard.copyDependencies();
    const setting = { ...spec, ...place, runner: runnerKind, model: model ?? '', thinking, access, guard, signal };
    const conversation = new Conversation({ store, recorder, engine: engines.get(run.engine), setting, ...listener });
    onConversation(conversation);
    const outcome = await conversation.next();
    const answer = spec.schema ? await structuredAnswer(conversation, spec.schema, outcome, signal) : outcome;
    onAnswer(redactor.json(answer));
    keepsRunning = run.conversation && !answer.failure;
  } finally {
    onConversation(null);
    recorder.close();
    await recordServers(store.runs, { runId, cwd, commands: guard.commands, redactor }).catch(console.error);
    await guard.close(keepsRunning);
  }
}
