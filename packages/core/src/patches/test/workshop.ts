import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHome, writeFiles } from '@zsw/test-kit';
import { onTestFinished } from 'vitest';
import { Approvals, Guards, Trust } from '../../access/index.ts';
import { openStore } from '../../store/index.ts';
import { newRunFields } from '../../store/new-run.ts';
import { dataPaths } from '../../system/paths.ts';
import { Patches } from '../index.ts';

/** The patch service on a real store and repository, with shell commands in the place of an agent's tools. */
export function workshop(files = { 'a.txt': 'one\ntwo\nthree\n' }, beforeOpening?) {
  const home = createHome();
  const { env } = home;
  const repo = home.createRepo(files);
  const sh = (command, cwd = repo) =>
    execFileSync('sh', ['-ec', command], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  beforeOpening?.({ home, repo, sh });
  const store = openStore(dataPaths(env), env);
  const trust = new Trust(store);
  const guards = new Guards(store, new Approvals(store));
  const patches = new Patches({ store, trust, guards });
  const { worktrees } = patches;
  onTestFinished(async () => {
    await patches.close();
    await guards.close();
    store.database.close();
    home.remove();
  });

  async function start(cwd = repo, base?) {
    const plan = await worktrees.plan(cwd, env, base);
    const id = store.runs.newId('agent');
    const run = { ...newRunFields('task'), id, kind: 'agent', status: 'closed', slug: 'edit', cwd, project: repo };
    store.runs.create({ ...run, parentId: null, isolated: true, access: 'workspace' }, 'task');
    worktrees.assign(id, plan);
    return id;
  }

  async function open(id) {
    const log = store.logs.open(id);
    return worktrees.open(id, { env, signal: new AbortController().signal, log }).finally(() => log.close());
  }

  /** `work` is a shell command, files to write, or a function of the directory. */
  async function turn(id, work) {
    const directory = await open(id);
    if (typeof work === 'string') sh(work, directory);
    else if (typeof work === 'function') await work(directory);
    else writeFiles(directory, work);
    await worktrees.capture(id, env);
    await worktrees.release(id, env);
    return id;
  }

  const land = (ids, options = {}) =>
    patches.landing.apply(
      { ids: [ids].flat(), dryRun: false, ...options },
      { env, signal: new AbortController().signal },
    );

  return {
    land,
    /** Without the number of its entry. */
    apply: (ids, options?) => land(ids, options).then(({ entry: _, ...result }) => result),
    trust,
    clean: () => worktrees.clean(env),
    undo: (id) => patches.landing.undo({ ids: [id] }, env),
    undoEntry: (entry) => patches.landing.undo({ entry }, env),
    files: (id, since?) => patches.review.files({ id, since }, env),
    /** Runs git in zsw's repository for the project. */
    stored: (command) => sh(`git -C ${store.paths.repositories}/* ${command}`),
    stateOf: (id) => store.runs.get(id).patch?.state,
    read: (path) => readFileSync(join(repo, path), 'latin1'),
    home,
    env,
    repo,
    store,
    patches,
    worktrees,
    sh,
    start,
    open,
    turn,
    run: async (work, cwd) => turn(await start(cwd), work),
  };
}
