import { once } from 'node:events';
import { createServer } from 'node:http';
import { createHome } from '@zsw/test-kit';
import { onTestFinished } from 'vitest';
import { Approvals, Guards, runCommand, Trust } from '../../packages/core/src/access/index.ts';
import { runAndReport } from '../../packages/core/src/engines/shared/tools/shell.ts';
import { openStore } from '../../packages/core/src/store/index.ts';
import { newRunFields } from '../../packages/core/src/store/new-run.ts';
import { dataPaths } from '../../packages/core/src/system/paths.ts';

/** The access layer on a real store, repository and sandbox, without a host or an engine. */
export function accessWorld(files?) {
  const home = createHome();
  const repo = home.createRepo(files);
  const store = openStore(dataPaths(home.env), home.env);
  const approvals = new Approvals(store);
  const guards = new Guards(store, approvals);
  onTestFinished(async () => {
    await guards.close();
    store.database.close();
    home.remove();
  });

  /** A running run, with shorthands for what it may try. */
  function newRun({ cwd = repo, access = 'workspace', env = {}, ...fields } = {}) {
    const id = store.runs.newId('agent');
    const record = { id, kind: 'agent', parentId: null, cwd, project: repo, access, status: 'running' };
    store.runs.create({ ...newRunFields('task'), ...record, ...fields }, 'task');
    const stop = new AbortController();
    const guarded = { runId: id, cwd, access, env: { ...home.env, ...env }, signal: stop.signal };
    const guard = guards.open(guarded);
    const requests = () => store.runs.get(id).requests;
    return {
      id,
      guard,
      requests,
      stop: () => stop.abort(),
      sh: (command, onOutput?, more?) => runCommand(guards, { ...guarded, command, onOutput, ...more }),
      /** As an agent's shell tool runs it, and with what the model is told. */
      async tool(command, outsideSandbox?) {
        const request = { command, cwd, outsideSandbox, signal: stop.signal, onOutput() {} };
        return (await runAndReport(guard, request)).text;
      },
      notices: () => store.logs.page(id).items.map(({ text }) => text),
      ask: (question) => approvals.ask(id, { reason: null, ...question }, stop.signal),
      answer: (decision, scope = 'once') => approvals.answer(id, undefined, { decision, scope }),
      async asked() {
        while (requests().length === 0) await once(store.runs, 'changed');
        return requests()[0];
      },
    };
  }

  return { home, repo, store, approvals, guards, trust: new Trust(store), newRun };
}

/** A server on this machine's loopback, and a command that fetches from it through the sandbox's proxy. */
export async function outsideServer() {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    response.end('served\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const address = `127.0.0.1:${port}`;
  // Loopback normally means the sandbox's own, so the proxy has to be asked for.
  return {
    address,
    port,
    seen,
    fetch: (path = '', flags = '') => `curl -fsS --noproxy '' ${flags} http://${address}/${path}`,
  };
}
