import { ZswError } from '../../contract/index.ts';
import { unlessAborted } from '../../system/abort.ts';
import type { Launch } from '../../system/node.ts';
import type { TurnOutcome } from '../engine.ts';
import { EngineProcess } from '../shared/processes/engine-process.ts';
import { type Call, openJsonRpc } from '../shared/processes/json-rpc.ts';
import { launchOnPipes } from '../shared/processes/launchers.ts';
import type { Starter } from '../shared/sandboxed/whole-engine.ts';
import type { Job } from './job.ts';
import { selectionOf } from './settings.ts';

export const APP_SERVER = ['app-server', '--stdio'];
const PROBE_TIMEOUT_MS = 15_000;
/** A subagent works in the background, and the server does not say when the last has finished. */
const OUTLASTS_A_TURN = 'Agent';

const ANSWERS = new Map<string, object>([
  ['session/requestRuntimePreferences', { nativeSearchEnhancementsEnabled: false }],
  ['interaction/requestPermission', { decision: 'deny' }],
]);

const openProtocol = (process: EngineProcess, hear: (method: string, params?: { reason?: unknown }) => void): Call =>
  openJsonRpc<{ reason?: unknown }>(process, {
    notify: ({ method, params }) => hear(method, params),
    answer: async ({ method }) => ANSWERS.get(method),
    refusal: (method, reason) =>
      new ZswError('model_failed', `zcode refused ${method}: ${reason}`, 'Use --runner spawn.'),
  });

export async function hasAppServer(launch: Launch): Promise<boolean> {
  const process = new EngineProcess(launchOnPipes(launch, '/'), launch.env);
  const listed = openProtocol(process, () => {})('session/list', { limit: 1 });
  return unlessAborted(listed, AbortSignal.timeout(PROBE_TIMEOUT_MS))
    .then(
      () => true,
      () => false,
    )
    .finally(() => process.close());
}

/** A sandbox is one run's, so a server is too. */
export function runOnAppServer(
  start: Starter,
  { turn, prompt, denied, launch, needs, events }: Job,
): Promise<TurnOutcome> {
  return start.onPipes(launch(APP_SERVER), needs, async (process) => {
    const ended = Promise.withResolvers<TurnOutcome>();
    const request = openProtocol(process, (method, params) => {
      if (method === 'session/event') events.receive(params);
      // Of a prompt that fails before it has become a turn, this is the only sign.
      if (method === 'state.updated' && params?.reason === 'prompt_failed' && !events.outcome) {
        events.fail('zcode could not start the turn');
      }
      if (events.outcome) ended.resolve(events.outcome);
    });
    const workspace = { workspacePath: turn.cwd, workspaceKey: turn.cwd };
    const common = { workspace, toolDenylist: [...new Set([...denied, OUTLASTS_A_TURN])] };
    const { session } = await request<{ session: { sessionId: string } }>(
      turn.session ? 'session/resume' : 'session/create',
      turn.session
        ? { ...common, sessionId: turn.session }
        : { ...common, mode: 'yolo', model: selectionOf(turn.model) },
    );
    const { sessionId } = session;
    await request('session/subscribe', { sessionId, deliveryKind: 'desktop-continuous' });
    await request('session/send', { sessionId, content: prompt });
    return Promise.race([ended.promise, process.gone.then((crash) => Promise.reject(crash))]);
  });
}
