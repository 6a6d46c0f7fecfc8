import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { driver } from '../support/runs.ts';

const PEERS = join(import.meta.dirname, '../peers/node_modules/.bin');

/** A fixture as its user has it: installed, built and committed. */
export async function installed(testWorld, { files, install = '', run, own, env: envFor }) {
  const world = await testWorld({ files });
  const { home, repo } = world;
  const base = { ...home.env, PATH: `${PEERS}:${home.env.PATH}` };
  const env = { ...base, ...envFor?.(repo, base) };
  const sh = (command) => execSync(`set -e; exec 2>&1; ${command}`, { cwd: repo, env, encoding: 'utf8' });
  expect(sh(`${install}\n${run}\ngit add -A; git commit -q --allow-empty -m Install`)).toContain('answer 42');
  const agents = driver(await world.connect(env), repo);

  /** Gives the answers that its commands printed or, if there is none, all that they did. */
  async function agent(commands, options?) {
    const task = commands.map((command) => `«run ${command}»`).join('');
    const { id, worktree } = await agents.run(task, { worktree: true, ...options });
    const calls = (await agents.transcript(id)).filter(({ type }) => type === 'tool');
    const output = calls.map(({ text }) => text).join('\n');
    return { id, worktree, answers: output.match(/(?<=answer )\d+/g) ?? output };
  }

  /** A command that changes the project's own number. */
  const change = (to) => `sed s/2/${to}/ ${own} > edited && mv edited ${own}`;
  return { ...world, ...agents, sh, agent, change };
}
