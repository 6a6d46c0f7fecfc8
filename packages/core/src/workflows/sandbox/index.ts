import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import {
  CPU_LIMIT_MS,
  ENDLESS_LOOP,
  endedBy,
  OUT_OF_MEMORY,
  type RunningScript,
  type ScriptEvent,
  type ScriptInput,
  scriptThrew,
} from '../bridge.ts';
import { endThread, takeThread } from './threads.ts';
import { webAssembly } from './web-assembly.ts';

const WATCH_EVERY_MS = 500;
/** Enough to keep the thread busy while the host does other work. */
const READS_AHEAD = 128;

/** With no room left, QuickJS may also throw null, or use an allocation that failed and so trap. */
const FULL_MEMORY = /out of memory|^null$|memory access out of bounds/;

const QUICKJS = '@jitl/quickjs-wasmfile-release-sync/wasm';
/** Code only, with no state. Shared by every thread, so that V8 optimises it once. */
let wasmModule: object | undefined;

/** Runs a script in QuickJS, on a thread of its own. */
export function startSandbox(input: ScriptInput): RunningScript {
  wasmModule ??= new webAssembly.Module(readFileSync(createRequire(import.meta.url).resolve(QUICKJS)));
  const worker = takeThread();
  worker.postMessage({ input, wasmModule });
  const messages = on(worker, 'message', { close: ['exit'] });
  let looped = false;
  /** Its start, and each delivery, until it reports that it waits. */
  let turnsOwed = 1;
  let watchdog = watch();

  /** Counts the thread's own processor time, so a busy or sleeping machine is not taken for an endless loop. */
  function watch(): NodeJS.Timeout {
    let start: number | undefined;
    return setInterval(async () => {
      const usage = await worker.cpuUsage().catch(() => null);
      if (!usage) return;
      const ms = (usage.user + usage.system) / 1000;
      start ??= ms - WATCH_EVERY_MS;
      if (ms - start < CPU_LIMIT_MS) return;
      looped = true;
      await worker.terminate();
    }, WATCH_EVERY_MS);
  }

  async function* read(): AsyncGenerator<ScriptEvent> {
    try {
      for await (const [json] of messages) {
        const event: ScriptEvent = JSON.parse(json);
        if (event.type === 'waiting') {
          clearInterval(watchdog);
          if (--turnsOwed > 0) watchdog = watch();
        }
        yield event;
      }
      yield endedBy(looped ? ENDLESS_LOOP : scriptThrew('The script was stopped.'));
    } catch (error) {
      const { message } = error as Error;
      yield endedBy(FULL_MEMORY.test(message) ? OUT_OF_MEMORY : scriptThrew(message));
    }
  }

  return {
    events: read(),
    readsAhead: READS_AHEAD,
    deliver(delivery) {
      if (turnsOwed++ === 0) watchdog = watch();
      worker.postMessage(JSON.stringify(delivery));
    },
    async stop() {
      turnsOwed = 0;
      clearInterval(watchdog);
      await endThread(worker);
    },
  };
}
