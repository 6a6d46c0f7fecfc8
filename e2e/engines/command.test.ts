import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Settings } from '../../packages/core/src/contract/index.ts';
import { createEngine, startEngineWorld } from '../support/engine.ts';
import { sleeper } from '../support/runs.ts';
import { testWorld } from '../support/vitest-world.ts';

/** The "agent" is a shell, and its task a script. */
const SHELL = { command: ['sh', '{promptFile}'] };

async function worldOf(settings) {
  const world = await startEngineWorld({ id: 'own', settings, setUp: () => ({}) }, { access: 'workspace' });
  onTestFinished(() => world.close());
  return world;
}

test('sixty at once lose none of their output at exit', async () => {
  const { run } = await worldOf(SHELL);
  const numbers = Array.from({ length: 20_000 }, (_, at) => at + 1).join('\n');
  const turns = await Promise.all(Array.from({ length: 60 }, (_, id) => run(`seq 20000; printf 'end ${id} 完'`)));
  const whole = ({ text, failure, streamed }, id) =>
    !failure && text === `${numbers}\nend ${id} 完` && streamed('terminal') === text.replaceAll('\n', '\r\n');
  expect(turns.filter(whole).length).toBe(60);
}, 120_000);

test('the answer is what the terminal would show', async () => {
  const { run } = await worldOf(SHELL);
  const turn = await run(String.raw`test -t 1 && printf '10%%\r100%%\n\033[1mDone\033[0m\n\n'`);
  expect(turn).toMatchObject({ text: '100%\nDone', failure: null });
});

test('a task stays one argument, and is never an option or a placeholder', async () => {
  const { run, cwd } = await worldOf({ command: ['printf', '[%s]', '{prompt}', '--in={cwd}', '{"a":1}'] });
  const { text } = await run('--help "$(touch a)" $& {cwd}');
  expect(text).toBe(`[Task: --help "$(touch a)" $& {cwd}][--in=${cwd}][{"a":1}]`);
  expect((await run('x'.repeat(200_000))).failure).toMatchObject({ code: 'limit_exceeded' });
});

test('it has its own state and key, and no more than that outside its directory', async () => {
  const { run, home } = await worldOf({ ...SHELL, state: ['~/.own'], passEnv: ['OWN_KEY'] });
  const env = { ...home.env, OWN_KEY: 'own', OTHER_KEY: 'other' };
  await run('echo $OWN_KEY$OTHER_KEY > ~/.own/seen; touch ~/outside', { env });
  expect(readFileSync(join(home.path, '.own/seen'), 'utf8')).toBe('own\n');
  expect(existsSync(join(home.path, 'outside'))).toBe(false);
});

test('a failure has its cause in the last lines', async () => {
  const { run } = await worldOf(SHELL);
  const failureOf = async (said) => (await run(`echo '${said}' >&2; exit 3`)).failure;
  expect(await failureOf('No such flag')).toMatchObject({
    code: 'model_failed',
    message: 'own exited with code 3: No such flag',
  });
  expect(await failureOf('Error: invalid API key')).toMatchObject({ code: 'auth_failed' });
  expect(await failureOf('Error: rate limit reached')).toMatchObject({ code: 'rate_limited' });
  expect((await run('yes "$(seq -s. 300)"')).failure).toMatchObject({ code: 'limit_exceeded' });
});

test.each(['workspace', 'full'])('a stop under %s access leaves no process', async (access) => {
  const { start } = await worldOf(SHELL);
  const sleep = sleeper();
  const turn = start(`echo So far; setsid ${sleep.command} & ${sleep.command}`, { access });
  await expect.poll(sleep.count).toBe(2);
  turn.stop();
  expect(await turn.outcome).toEqual({ text: expect.stringContaining('So far'), failure: null });
  expect(sleep.count()).toBe(0);
});

test('a model is neither missing nor ignored', async () => {
  const engineOf = (settings) => createEngine({ id: 'own', settings });
  const command = ['agent', '--model={model}', '{prompt}'];
  expect(await engineOf({ command, model: 'small' }).resolveModel('opus')).toBe('small');
  await expect(engineOf({ command }).resolveModel(null)).rejects.toMatchObject({ code: 'no_model' });
  await expect(engineOf(SHELL).resolveModel('large')).rejects.toMatchObject({ code: 'model_not_found' });
});

test.each([
  [{ command: ['agent', '{promptfile}'] }, '{promptFile}'],
  [{ ...SHELL, acp: ['agent'] }, 'not both'],
  [{ ...SHELL, state: ['.own'] }, '~/'],
])('the settings %j are refused', (own, cause) => {
  expect(() => Settings.parse({ engines: { own } })).toThrow(cause);
});

test('an engine from the settings runs from the command line', async () => {
  const { home, zsw } = await testWorld({ withModel: false });
  home.write({ '.zsw/config.json': { engines: { own: SHELL } } });
  const { json } = await zsw(['start', '--engine', 'own', '--task', 'cat README.md', '--wait', '--json']);
  const [{ status, outputFile }] = json.results;
  expect([status, readFileSync(outputFile, 'utf8')]).toEqual(['closed', '# Project']);
});
