import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { connect, findHost } from '@zsw/core/client';
import { createHome, startTestModel } from '@zsw/test-kit';

export const CLI = join(import.meta.dirname, '../../node_modules/.bin/zsw');

function startCli(args, { cwd, env, input = '' }) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env });
  const stdout = [];
  const stderr = [];
  child.stdout.on('data', (chunk) => stdout.push(chunk));
  child.stderr.on('data', (chunk) => stderr.push(chunk));
  child.stdin.on('error', () => {}).end(input);
  const output = {
    get bytes() {
      return Buffer.concat(stdout);
    },
    get stdout() {
      return this.bytes.toString();
    },
    get stderr() {
      return Buffer.concat(stderr).toString();
    },
    get json() {
      if (!this.stdout) throw new Error(`zsw ${args.join(' ')} printed nothing. Its stderr: ${this.stderr}`);
      return JSON.parse(this.stdout);
    },
  };
  const done = once(child, 'close').then(([code]) => Object.assign(output, { code }));
  return Object.assign(done, { child, output });
}

/** A user's machine in small: a home, a repository, and pi or another default `engine` set up with a scripted model. */
export async function createWorld({ files, script, withModel = true, engine } = {}) {
  const home = createHome();
  const model = await startTestModel(script);
  if (withModel) home.usePiModel(model);
  if (engine) {
    Object.assign(home.env, engine.setUp(home, model));
    home.write({
      '.zsw/config.json': {
        defaultEngine: engine.id,
        engineRouting: { strict: true },
        engines: { [engine.id]: engine.settings },
      },
    });
  }
  const repo = home.createRepo(files);
  const clients = [];

  return {
    home,
    model,
    repo,

    /** Runs the real CLI in the repository. Await it for `{ code, stdout, stderr, json }`, or use `.child` and `.output` meanwhile. */
    zsw: (args, { env, ...options } = {}) => startCli(args, { cwd: repo, ...options, env: { ...home.env, ...env } }),

    /** A client of the real host, which is started if need be. */
    async connect(env = {}) {
      const client = await connect({ ...home.env, ...env });
      clients.push(client);
      return client;
    },

    async dispose() {
      for (const client of clients) client.close();
      const client = await findHost(home.env);
      await client?.call('host.stop', {});
      await client?.closed;
      await model.close();
      home.remove();
    },
  };
}
