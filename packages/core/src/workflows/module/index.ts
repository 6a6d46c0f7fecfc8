import { on } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Environment } from '../../contract/index.ts';
import { nodeLaunch } from '../../system/node.ts';
import { entryPath } from '../../system/paths.ts';
import { endRunProcesses, markedEnv } from '../../system/processes.ts';
import { spawn } from '../../system/spawn.ts';
import {
  ENDLESS_LOOP,
  endedBy,
  OUT_OF_MEMORY,
  type RunningScript,
  type ScriptEvent,
  type ScriptInput,
  scriptThrew,
} from '../bridge.ts';
import { LOOP_SIGNAL } from './watchdog.ts';

const HEAP_LIMIT = '--max-old-space-size=1024';

/** Runs a zsw 1.0 module in a Node process of its own, with all the user's rights. What it prints is logged. */
export function startModule(input: ScriptInput, runId: string, userEnv: Environment): RunningScript {
  const { file, args, env } = nodeLaunch(entryPath('module'), [], markedEnv(userEnv, runId));
  const child = spawn(file, [HEAP_LIMIT, ...args], { cwd: input.cwd, env, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  const messages = on(child, 'message', { close: ['exit'] });
  for (const output of [child.stdout, child.stderr] as Readable[]) {
    createInterface(output).on('line', (text) => {
      child.emit('message', JSON.stringify({ type: 'log', level: 'info', text } satisfies ScriptEvent));
    });
  }
  // A message that cannot be sent means that the process has gone, which `read` reports.
  const send = (message: object): void => void child.send(message, () => {});

  async function* read(): AsyncGenerator<ScriptEvent> {
    for await (const [json] of messages) yield JSON.parse(json);
    const { signalCode, exitCode } = child;
    if (signalCode === LOOP_SIGNAL) yield endedBy(ENDLESS_LOOP);
    // V8 aborts when its heap is full.
    else if (signalCode === 'SIGABRT') yield endedBy(OUT_OF_MEMORY);
    else yield endedBy(scriptThrew(`The module exited (${signalCode ?? exitCode}) before run() returned.`));
  }

  send(input);
  return { events: read(), readsAhead: 0, deliver: send, stop: () => endRunProcesses(runId) };
}
