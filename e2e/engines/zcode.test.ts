import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { userTexts } from '../support/runs.ts';
import { conformance } from './conformance.ts';
import { zcode } from './setups/zcode.ts';

conformance(zcode, (world) => {
  const run = (prompt, options?) => world().run(prompt, { access: 'workspace', ...options });
  const lastRequest = () => world().model.requests.at(-1);

  test('the probe offers the app-server only if it answers', async () => {
    const { engine, home } = world();
    expect(await engine.probe(home.env)).toEqual({ version: '0.18.0', runners: ['spawn', 'appserver'], problem: null });
    expect(await engine.probe({ ...home.env, STAND_IN_WITHOUT_SERVER: '1' })).toMatchObject({ runners: ['spawn'] });
    await expect(engine.probe({ ...home.env, ZSW_ZCODE_CLI: '/nowhere' })).rejects.toThrow('ZSW_ZCODE_CLI');
  });

  test.each([
    ['haiku', 'mock/m1'],
    ['M2', 'mock/m2'],
    ['GLM-5.3', 'mock/GLM-5.3'],
    ['account:plan/GLM-5.3', 'account:plan/GLM-5.3'],
  ])('the model %s is %s', async (name, model) => {
    expect(await world().engine.resolveModel(name, world().home.env)).toBe(model);
  });

  test("another model is chosen without a change to the user's settings, which the agent cannot write", async () => {
    const folder = join(world().home.path, '.zcode/v2');
    const before = readFileSync(join(folder, 'provider_config.json'), 'utf8');
    await run(`${zcode.write(join(folder, 'provider_config.json'), '{}')}«say Done»`, { model: 'mock/m2' });
    expect(lastRequest().model).toBe('m2');
    expect(readdirSync(folder)).toEqual(['provider_config.json']);
    expect(readFileSync(join(folder, 'provider_config.json'), 'utf8')).toBe(before);
  });

  test.each(['spawn', 'appserver'])('denied tools stay denied in a later turn on the %s runner', async (runner) => {
    const options = { runner, tools: { allow: null, deny: ['shell'] } };
    const first = await run('/logout «say Noted»', options);
    await run('«say Again»', { ...options, runId: first.runId, session: first.session() });
    expect(lastRequest().tools).toEqual(['Write']);
    expect(userTexts(lastRequest())[0]).toMatch(/^Task: \/logout/);
  });

  test('a prompt that the server takes and then drops fails the turn', async () => {
    const env = { ...world().home.env, ZCODE_STAND_IN_REJECTS: '1' };
    expect((await run('«say Done»', { runner: 'appserver', env })).failure).toMatchObject({ code: 'model_failed' });
  });

  test.each([
    [{ allow: ['Read'], deny: [] }],
    [{ allow: null, deny: ['Bash(git push:*)'] }],
    [{ allow: null, deny: ['mcp__github'] }],
  ])('limits that it would not keep are refused: %j', (tools) => {
    expect(() => world().engine.checkTools(tools)).toThrow(expect.objectContaining({ code: 'tool_not_supported' }));
  });

  test.each(['zcode.json', '.zcode/config.json', '.env'])("a project's %s needs trust", async (file) => {
    const top = world().home.createRepo({ [file]: 'ZCODE_A=1', 'below/a': '' }, `with-${file.replace('/', '-')}`);
    const cwd = join(top, 'below');
    const message = expect.stringContaining(join(top, file));
    expect((await run('«say Done»', { cwd })).failure).toMatchObject({ code: 'not_trusted', message });
    expect((await run('«say Done»', { cwd, projectTrusted: true, access: 'full' })).failure).toBeNull();
  });
});
