import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createHome, startTestModel } from '@zsw/test-kit';
import { Guards } from '../../packages/core/src/access/index.ts';
import { NO_ROLE } from '../../packages/core/src/agents/spec.ts';
import { Settings } from '../../packages/core/src/contract/index.ts';
import { Engines } from '../../packages/core/src/engines/index.ts';
import { openStore } from '../../packages/core/src/store/index.ts';
import { dataPaths } from '../../packages/core/src/system/paths.ts';
import { markedEnv } from '../../packages/core/src/system/processes.ts';

/** All that tests need to know about one engine. Its tools are given as directives for the test model. */
export interface EngineSetup {
  id: string;
  /** `engines.<id>` in zsw's settings. */
  settings?: object;
  /** Points the engine at the model, with few retries. Gives the variables that it needs. */
  setUp(home, model): Record<string, string>;
  shell(command: string): string;
  /** Creates a file with a tool other than the shell, if there is one. */
  write(path: string, content: string): string;
  /** How the model meets a native schema. */
  answer?(value: object): string;
  /** What the model calls a plugin's tool, if not `mcp__…`. */
  pluginPrefix?: string;
  /** Files that make the engine run a command, once their project is trusted. */
  projectHook?(command: string): Record<string, unknown>;
}

export const call = (tool, input) => `«call ${tool} ${JSON.stringify(input)}»`;

/** A plugin named `front-desk`, whose tools report `label`. */
export const frontDesk = (label: string) => ({
  name: 'front-desk',
  command: process.execPath,
  args: [join(import.meta.dirname, 'mcp-server.mjs')],
  env: { LABEL: label },
});

export const pidIn = (text: string) => Number(/pid=(\d+)/.exec(text)[1]);

/** The real guard, but for `overrides`. What it is asked goes into `asked`. */
function watched(guard, overrides, asked) {
  const notes = {
    checkTool: (use) => use,
    prepareCommand: (command, outsideSandbox) => ({ command, outsideSandbox }),
    finishCommand: (_commandId, exitCode, outputTail) => ({ exitCode, outputTail }),
  };
  return new Proxy(guard, {
    get:
      (_guard, method) =>
      (...args) => {
        if (method in notes) asked.push(notes[method](...args));
        return overrides?.[method] ? overrides[method](...args) : guard[method](...args);
      },
  });
}

/** An engine as the registry makes it. It starts nothing until it is used. */
export function createEngine({ id, settings = {} }: EngineSetup) {
  const parsed = Settings.parse({ engines: { [id]: settings } });
  return new Engines(() => parsed).get(id);
}

/** A real engine behind the port and the real guard, with no host: a throwaway home, a repository and a test model. */
export async function startEngineWorld(setup: EngineSetup, { script, ...defaults } = {}) {
  const home = createHome();
  const model = await startTestModel(script);
  Object.assign(home.env, setup.setUp(home, model));
  const cwd = home.createRepo();
  const store = openStore(dataPaths(home.env), home.env);
  const users = new Map();
  const approvals = { ask: async (runId, question) => users.get(runId)(question), writableFolders: () => [] };
  const guards = new Guards(store, approvals);
  let engine = createEngine(setup);
  let defaultModel;

  /** `decision` is the user's answer to whatever the turn asks for. Other options are those of a `Turn`. */
  function prepare(prompt, { guard: overrides, decision = 'deny', ...options } = {}) {
    const runId = options.runId ?? randomUUID();
    const stop = new AbortController();
    const [events, asked, requests] = [[], [], []];
    const turn = {
      runId,
      runner: engine.capabilities.runners[0],
      cwd,
      stateDir: store.paths.runDir(runId),
      env: home.env,
      prompt,
      session: null,
      fork: false,
      thinking: null,
      ...NO_ROLE,
      projectTrusted: false,
      access: 'full',
      signal: stop.signal,
      emit: (event) => events.push(event),
      ...defaults,
      ...options,
    };
    mkdirSync(turn.stateDir, { recursive: true });
    users.set(runId, (question) => requests.push(question) && { decision, scope: 'once' });
    const guard = guards.open({ ...turn, env: markedEnv(turn.env, runId) });
    const of = (type) => events.filter((event) => event.type === type);
    return {
      turn: { model: defaultModel, ...turn, guard: watched(guard, overrides, asked) },
      closeGuard: () => guard.close(),
      stop: () => stop.abort(),
      runId,
      events,
      asked,
      requests,
      of,
      streamed: (type) =>
        of(type)
          .map((event) => event.delta ?? event.text)
          .join(''),
      session: () => of('session').at(-1)?.session,
    };
  }

  function start(prompt, options?) {
    const { turn, closeGuard, ...watching } = prepare(prompt, options);
    const running = engine.startTurn(turn);
    return { ...watching, outcome: running.outcome.finally(closeGuard), steer: (text) => running.steer(text) };
  }

  const world = {
    home,
    model,
    cwd,
    get engine() {
      return engine;
    },
    start,
    async run(prompt, options?) {
      const turn = start(prompt, options);
      return { ...turn, ...(await turn.outcome) };
    },
    /** Gives the `launch` of the engine's own interface. Call `end` once that has exited. */
    async takeOver(options) {
      const { turn, closeGuard, stop, ...watching } = prepare('', options);
      const end = () => {
        stop();
        return closeGuard();
      };
      return { ...watching, launch: await engine.takeOver(turn), end };
    },
    /** As when the host has stopped and started again. */
    async restart() {
      await engine.close();
      engine = createEngine(setup);
    },
    async close() {
      await engine.close();
      await guards.close();
      store.database.close();
      await model.close();
      home.remove();
    },
  };
  try {
    defaultModel = defaults.model ?? (await engine.resolveModel(null, home.env));
  } catch (error) {
    await world.close();
    throw error;
  }
  return world;
}
