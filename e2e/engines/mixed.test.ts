import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { HttpFailure } from '@zsw/scripted-model';
import { expect, test } from 'vitest';
import { workflowDriver, workflowWorld } from '../workflows/support.ts';
import { claude } from './setups/claude.ts';
import { codex } from './setups/codex.ts';
import { opencode } from './setups/opencode.ts';
import { pi } from './setups/pi.ts';

const SETUPS = [pi, claude, codex];
const IDS = SETUPS.map(({ id }) => id);

/** Attempts share one task, so here the model tells the engines apart by their shell tools. */
function signTheWork({ messages, tools }) {
  if (!messages.some(({ text }) => text.includes('Sign the work'))) return undefined;
  if (messages.some(({ role }) => role === 'tool')) return [{ text: 'Signed.' }];
  const command = (id) => `echo ${id} > signed.txt`;
  if (tools.includes('zsw_shell')) return [{ tool: 'zsw_shell', input: { command: command('codex') } }];
  const [tool, id] = tools.includes('bash') ? ['bash', 'pi'] : ['mcp__zsw__bash', 'claude'];
  return [{ tool, input: { command: command(id) } }];
}

/** One home in which all of them are logged in. */
async function mixedWorld(script = signTheWork) {
  const engine = {
    id: 'pi',
    setUp: (home, model) => Object.assign({}, ...[...SETUPS, opencode].map(({ setUp }) => setUp(home, model))),
  };
  const world = await workflowWorld({ engine, script });
  const engines = {
    pi: { model: 'mock/m1' },
    claude: claude.settings,
    codex: codex.settings,
    opencode: opencode.settings,
  };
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

const WAIT_SECONDS = 3;
const NOTICE = `You have hit your usage limit. Try again in ${WAIT_SECONDS}s.`;

/** How a provider tells each engine when a subscription's limit resets, and how often that engine asks regardless. */
const LIMITS = {
  pi: { tries: 1, refusal: () => new HttpFailure(429, NOTICE) },
  opencode: { tries: 6, refusal: () => new HttpFailure(429, NOTICE) },
  claude: {
    tries: 1,
    refusal: (at) =>
      new HttpFailure(429, 'Error', {
        headers: {
          'anthropic-ratelimit-unified-status': 'rejected',
          'anthropic-ratelimit-unified-reset': at,
          'anthropic-ratelimit-unified-representative-claim': 'five_hour',
        },
      }),
  },
  codex: {
    tries: 1,
    refusal: (at) =>
      new HttpFailure(429, 'The usage limit has been reached', {
        fields: { type: 'usage_limit_reached', plan_type: 'plus', resets_at: at },
        headers: { 'x-codex-primary-used-percent': 100, 'x-codex-primary-reset-at': at },
      }),
  },
};

test("a workflow waits out each engine's usage limit with one retry, and takes an answer that quotes it", async () => {
  const calls = Object.fromEntries(Object.keys(LIMITS).map((id) => [id, []]));
  function* script({ messages }) {
    const [, phase, id] = JSON.stringify(messages).match(/Phase (\d) on (\w+)/);
    const now = Date.now();
    calls[id].push({ phase, now });
    if (phase === '2' && calls[id].length <= 1 + LIMITS[id].tries)
      throw LIMITS[id].refusal(Math.ceil(now / 1000) + WAIT_SECONDS);
    yield { text: `${phase}: 429 ${NOTICE}` };
  }
  const { home, repo, reconnect } = await mixedWorld(script);
  home.write({ '.pi/agent/settings.json': { retry: { enabled: false } } });
  const subscriber = await reconnect({ ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy-login-for-tests' });
  const { runScript } = workflowDriver({ home, repo }, subscriber);
  const body = `const answers = []
    for (const n of [1, 2, 3]) answers.push(await agent('Phase ' + n + ' on ' + args, { engine: args, phase: 'P' + n }))
    return answers`;

  const runs = await Promise.all(Object.keys(LIMITS).map((id) => runScript(body, { args: id })));
  for (const run of runs) expect(run.structured).toEqual([1, 2, 3].map((n) => `${n}: 429 ${NOTICE}`));
  for (const [id, { tries }] of Object.entries(LIMITS)) {
    expect(calls[id].map(({ phase }) => phase).join(''), id).toBe(`1${'2'.repeat(tries + 1)}3`);
    const [refused, retried] = calls[id].slice(tries);
    expect(retried.now - refused.now, id).toBeGreaterThanOrEqual(WAIT_SECONDS * 1000);
  }
});

/** The tables with that word in a row, in each of the engines' databases. */
function rowsHolding(home, word) {
  const files = readdirSync(home.path, { recursive: true }).filter((name) => /(opencode\.db|\.sqlite)$/.test(name));
  return files.flatMap((name) => {
    using database = new DatabaseSync(join(home.path, name), { readOnly: true });
    const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
    return tables.filter(({ name }) =>
      JSON.stringify(database.prepare(`SELECT * FROM "${name}"`).all()).includes(word),
    );
  });
}

test('deleting a run and then its fork takes their text out of the database file and out of the engine’s store', async () => {
  const { zsw, call, home, model } = await mixedWorld(() => [{ text: 'Done.' }]);
  const holding = (word) =>
    readdirSync(home.path, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(word))
      .map(({ name }) => name);
  const startOn = async (engine, task) =>
    (await zsw(['start', '--engine', engine, '--task', task, '--wait'])).json.results[0].subagentId;
  await startOn('claude', 'Remember okapis');

  for (const engine of [...IDS, 'opencode']) {
    const id = await startOn(engine, `Remember zebrafish${engine}`);
    const fork = (await zsw(['start', '--fork', id, '--task', 'Go on', '--wait'])).json.results[0].subagentId;
    await call('runs.delete', { id });
    model.reset();
    await zsw(['message', '--id', fork, '--text', 'Again', '--wait']);
    expect(JSON.stringify(model.requests)).toContain(`zebrafish${engine}`);
    expect(await call('runs.delete', { id: fork })).toEqual({ deleted: [fork] });
    // Codex and OpenCode delete rows, and leave it to SQLite when their old pages are overwritten.
    const isTheirDatabase = (name) => /^(opencode\.db|\w+\.sqlite)/.test(name);
    expect(holding(`ebrafish${engine}`).filter((name) => !isTheirDatabase(name))).toEqual([]);
    expect(rowsHolding(home, `ebrafish${engine}`)).toEqual([]);
  }
  expect(holding('okapis')).toContainEqual(expect.stringMatching(/^[\da-f-]{36}\.jsonl$/));
  expect((await call('runs.search', { text: 'okapis' })).hits).toHaveLength(1);
});
