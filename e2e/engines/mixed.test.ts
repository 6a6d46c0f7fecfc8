import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workflowWorld } from '../workflows/support.ts';
import { claude } from './setups/claude.ts';
import { codex } from './setups/codex.ts';
import { pi } from './setups/pi.ts';

const SETUPS = [pi, claude, codex];
const IDS = SETUPS.map(({ id }) => id);

/** Attempts share one task, so here the model tells the engines apart by their shell tools. */
function signTheWork({ messages, tools }) {
  if (!messages.some(({ text }) => text.includes('Sign the work'))) return undefined;
  if (messages.some(({ role }) => role === 'tool')) return [{ text: 'Signed.' }];
  const command = (id) => `echo ${id} > signed.txt`;
  if (tools.includes('exec_command')) return [{ tool: 'exec_command', input: { cmd: command('codex') } }];
  const [tool, id] = tools.includes('bash') ? ['bash', 'pi'] : ['mcp__zsw__bash', 'claude'];
  return [{ tool, input: { command: command(id) } }];
}

/** One home in which all three are logged in. */
async function mixedWorld() {
  const engine = {
    id: 'pi',
    setUp: (home, model) => Object.assign({}, ...SETUPS.map(({ setUp }) => setUp(home, model))),
  };
  const world = await workflowWorld({ engine, script: signTheWork });
  const engines = { pi: { model: 'mock/m1' }, claude: claude.settings, codex: codex.settings };
  world.home.write({ '.zsw/config.json': { engines, engineRouting: { strict: true } } });
  return world;
}

test('one workflow mixes three engines, and merges their patches', async () => {
  const { runScript, agentsOf, repo } = await mixedWorld();
  const jobs = SETUPS.map(({ id, shell, answer }) => ({
    id,
    prompt: shell(`echo ${id} > ${id}.txt`) + answer({ by: id }),
  }));
  const run = await runScript(
    `const schema = { type: 'object', properties: { by: { type: 'string' } }, required: ['by'] }
    const options = { schema, isolation: 'worktree', details: true }
    const done = await parallel(args.map(({ id, prompt }) => () => agent(prompt, { ...options, engine: id })))
    await applyPatches(done.map(({ id }) => id))
    return done.map(({ value }) => value.by)`,
    { args: jobs },
  );

  expect(run).toMatchObject({ status: 'closed', failure: null, structured: IDS });
  expect((await agentsOf(run.id)).map(({ engine }) => engine).sort()).toEqual(IDS.toSorted());
  expect(IDS.map((id) => readFileSync(join(repo, `${id}.txt`), 'utf8').trim())).toEqual(IDS);
});

test('one set of attempts mixes three engines, unless one of them lacks what is asked', async () => {
  const { zsw, call } = await mixedWorld();
  const start = ['start', '--task', 'Sign the work', '--attempts', '3', '--engine', IDS.join(), '--wait'];
  const refused = await zsw([...start, '--runner', 'spawn']);
  expect(refused.stderr).toContain('not_supported: The engine codex cannot use the spawn runner.');
  expect((await call('runs.list', {})).runs).toEqual([]);

  const { code, json } = await zsw(start);
  expect(code).toBe(0);
  const signatures = json.results.map(({ patchFile }) => readFileSync(patchFile, 'utf8').match(/^\+(\w+)$/m)[1]);
  expect(signatures).toEqual(IDS);
  const { runs } = await call('runs.list', {});
  expect(new Set(runs.map(({ attemptGroup }) => attemptGroup)).size).toBe(1);
});
