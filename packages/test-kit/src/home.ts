import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Writes `{ 'relative/path': content }`. Content that is neither text nor bytes is written as JSON. */
export function writeFiles(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = join(directory, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(
      file,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
}

/** A throwaway HOME, and an environment that takes only PATH from the real one. */
export function createHome() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'zsw-')));
  const env = { HOME: path, PATH: process.env.PATH, LANG: 'C.UTF-8', PI_OFFLINE: '1', GIT_CONFIG_NOSYSTEM: '1' };
  if (process.env.ZSW_TEST_NODE_OPTIONS) env.NODE_OPTIONS = process.env.ZSW_TEST_NODE_OPTIONS;
  writeFiles(path, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n' });
  const git = (cwd, ...args) =>
    execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });

  return {
    path,
    env,
    git,
    write: (files) => writeFiles(path, files),

    /** Gives pi the models `mock/m1`, the default, and `mock/m2`, which reasons. */
    usePiModel({ url }) {
      const cost = { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 };
      const models = [
        { id: 'm1', cost },
        { id: 'm2', cost, reasoning: true },
      ];
      const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy-key-for-tests', models };
      writeFiles(path, { '.pi/agent/models.json': { providers: { mock } } });
    },

    /** A repository in this home with `files` committed. */
    createRepo(files = { 'README.md': '# Project\n' }, name = 'project') {
      const repo = join(path, name);
      mkdirSync(repo, { recursive: true });
      writeFiles(repo, files);
      git(repo, 'init');
      git(repo, 'add', '-A');
      git(repo, 'commit', '--quiet', '--allow-empty', '-m', 'Start');
      return repo;
    },

    remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }),
  };
}
