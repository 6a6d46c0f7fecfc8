import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type EngineSettings, type Environment, ZswError } from '../../contract/index.ts';
import { type Launch, nodeLaunch } from '../../system/node.ts';
import type { RunningTurn, Turn, TurnOutcome } from '../engine.ts';
import { needsOf, promptWithInstructions, runWhole, type Starter } from '../shared/sandboxed/whole-engine.ts';
import { asPlainPrompt } from '../shared/turns/plain-prompt.ts';
import { runOnAppServer } from './app-server.ts';
import { SessionEvents } from './events.ts';
import { runOneShot } from './one-shot.ts';
import { projectSettingsFile, ZcodeSettings } from './settings.ts';
import { deniedTools } from './tools.ts';

export const launchOf = (file: string, args: string[], env: Environment): Launch =>
  /\.[cm]?js$/.test(file) ? nodeLaunch(file, args, env) : { file, args, env };

/** A run's sessions, logs and plugins are its own, so that nothing an agent leaves there reaches another zcode. */
const storageIn = (folder: string): Environment => ({
  ZCODE_STORAGE_DIR: folder,
  ZCODE_SESSION_DB_PATH: join(folder, 'cli/db/db.sqlite'),
  ZCODE_LOG_DIR: join(folder, 'cli/log'),
});

function checkTrust({ projectTrusted, cwd }: Turn): void {
  const untrusted = !projectTrusted && projectSettingsFile(cwd);
  if (!untrusted) return;
  const message = `zcode would load ${untrusted}, and this project is not trusted.`;
  throw new ZswError('not_trusted', message, 'Read that file and run `zsw trust`, or choose another engine.');
}

/** Runs a turn in a process of its own, on either runner. */
export function runTurn(turn: Turn, settings: EngineSettings, findProgram: () => string): RunningTurn {
  let events: SessionEvents | undefined;

  async function work(start: Starter): Promise<TurnOutcome> {
    checkTrust(turn);
    const own = new ZcodeSettings(turn.env);
    events = new SessionEvents(turn, own.keys);
    const denied = deniedTools(turn.tools);
    const storage = join(turn.stateDir, 'zcode');
    const { state, passEnv } = needsOf(settings);
    const needs = {
      state: [storage, own.accountFolder, ...state],
      settings: own.files,
      passEnv: [...passEnv, ...Object.keys(turn.env).filter((name) => name.startsWith('ZCODE_'))],
    };
    const providers = turn.model === own.defaultModel ? null : own.copyWithDefault(turn.model);
    const env = { ...storageIn(storage), ...(providers && { ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: providers }) };
    const launch = (args: string[]) => launchOf(findProgram(), args, env);
    const job = { turn, prompt: asPlainPrompt(promptWithInstructions(turn)), denied, launch, needs, events };
    try {
      return await (turn.runner === 'spawn' ? runOneShot : runOnAppServer)(start, job);
    } finally {
      if (providers) rmSync(dirname(providers), { recursive: true, force: true });
    }
  }

  return runWhole(turn, work, () => events?.text ?? '');
}
