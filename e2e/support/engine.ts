import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createHome, startTestModel } from '@zsw/test-kit';
import { PiEngine } from '../../packages/core/src/engines/pi/index.ts';
import { markedEnv } from '../../packages/core/src/system/processes.ts';

/** A guard that allows everything and records what it was asked. */
function openGuard(runId, env, asked) {
  return {
    async checkTool(use) {
      asked.push(use);
      return null;
    },
    async prepareCommand(command, outsideSandbox) {
      asked.push({ command, outsideSandbox });
      return { commandId: randomUUID(), file: '/bin/bash', args: ['-c', command], env: markedEnv(env, runId) };
    },
    async finishCommand(_commandId, exitCode, outputTail) {
      asked.push({ exitCode, outputTail });
      return null;
    },
  };
}

/** Real pi behind the engine port, with no host: a throwaway home, a project and a scripted model. */
export async function startEngineWorld(runner, script?) {
  const home = createHome();
  const model = await startTestModel(script);
  home.usePiModel(model);
  home.write({ 'project/README.md': '# Project\n' });
  const cwd = join(home.path, 'project');
  const engine = new PiEngine();

  function start(prompt, { guard, ...options } = {}) {
    const runId = randomUUID();
    const stateDir = join(home.path, 'runs', runId);
    mkdirSync(stateDir, { recursive: true });
    const stop = new AbortController();
    const events = [];
    const asked = [];
    const running = engine.startTurn({
      runId,
      runner,
      cwd,
      stateDir,
      env: home.env,
      prompt,
      session: null,
      fork: false,
      model: 'mock/m1',
      thinking: null,
      instructions: null,
      tools: { allow: null, deny: [] },
      maxTurns: null,
      schema: null,
      projectTrusted: false,
      guard: { ...openGuard(runId, home.env, asked), ...guard },
      signal: stop.signal,
      emit: (event) => events.push(event),
      ...options,
    });
    const of = (type) => events.filter((event) => event.type === type);
    const streamed = (type) =>
      of(type)
        .map((event) => event.delta ?? event.text)
        .join('');
    return {
      ...running,
      events,
      asked,
      of,
      streamed,
      session: () => of('session')[0]?.session,
      stop: () => stop.abort(),
    };
  }

  return {
    home,
    model,
    cwd,
    engine,
    start,
    async run(prompt, options?) {
      const turn = start(prompt, options);
      return { ...turn, ...(await turn.outcome) };
    },
    async close() {
      await engine.close();
      await model.close();
      home.remove();
    },
  };
}
