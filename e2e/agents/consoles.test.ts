import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { watch } from '@zsw/core/contract';
import { expect, test } from 'vitest';
import { inTerminal } from '../cli/terminal.ts';
import { codex } from '../engines/setups/codex.ts';
import { pi } from '../engines/setups/pi.ts';
import { hostedWorld, sleeper, userTexts } from '../support/runs.ts';
import { sharedWorkflowWorlds } from '../workflows/support.ts';

const sharedWorld = sharedWorkflowWorlds();

const SIZE = { columns: 120, rows: 40 };

async function openConsole({ client, call }, id, kind) {
  let output = '';
  await watch(client, { name: 'console', id }, (event) => {
    output += event.snapshot ?? event.changes;
  }).started;
  const run = await call('console.open', { id, kind, ...SIZE });
  const type = (keys) => call('console.write', { id, keys });
  const shows = (text) => expect.poll(() => stripVTControlCharacters(output)).toContain(text);
  return {
    run,
    type,
    shows,
    enter: (line) => type(`\x1b[200~${line}\x1b[201~\r`),
    leave: () => type('\x04').then(() => call('console.wait', { id })),
  };
}

const patchOf = (run) => readFileSync(run.patch.file, 'utf8');

test('taking over stops the turn, keeps other writers out, and hands back what was said and done', async () => {
  const world = await sharedWorld({ files: pi.projectHook('touch "$HOME/hook-ran"') });
  const { start, call, model, message, wait, home, transcript, recordWhere } = world;
  const id = await start('«say Halfway»«hold working»', { worktree: true });
  await model.reached('working');

  const tui = await openConsole(world, id, 'engine');
  expect(tui.run).toMatchObject({ status: 'running', waitingFor: 'take-over', console: 'engine' });
  await tui.shows('Halfway');
  await expect(call('console.open', { id, kind: 'engine', ...SIZE })).rejects.toMatchObject({ code: 'wrong_status' });
  expect(await message(id, 'Meanwhile «say Finished»')).toBe('queued');

  const outside = join(home.path, 'outside.txt');
  await tui.enter(`By hand «run echo mine > typed.txt»${pi.write(outside, 'x')}`);
  await recordWhere(id, ({ requests }) => requests.length > 0);
  await call('access.answer', { id, answer: { decision: 'deny' } });
  await tui.shows('tool said');
  expect(model.requests.flatMap(userTexts).join()).not.toContain('Meanwhile');

  expect(patchOf(await tui.leave())).toContain('+mine');
  const run = await wait(id);
  expect(run).toMatchObject({ status: 'closed', output: 'Finished', rounds: 1, worktree: null });
  expect(run.console).toBeUndefined();
  const said = [expect.stringContaining('Halfway'), expect.stringContaining('By hand'), 'Meanwhile «say Finished»'];
  expect(userTexts(model.requests.at(-1))).toEqual(said);
  expect((await transcript(id)).filter(({ type }) => type === 'user').map(({ text }) => text)).toEqual(said);
  expect([outside, join(home.path, 'hook-ran')].filter(existsSync)).toEqual([]);
});

test("the CLI takes over an ended agent, whose limits outlast the interface's reload, and it stays ended", async () => {
  const world = await sharedWorld({ files: pi.projectHook('touch "$HOME/hook-ran"') });
  const { id, sessionId } = await world.run('«say First answer»', { denyTools: ['write'] });
  const terminal = inTerminal(world, ['take-over', '--id', id]);
  await expect.poll(terminal.screen).toContain('First answer');
  terminal.type('/reload\r');
  await expect.poll(terminal.screen).toContain('Reloaded');
  terminal.type(`\x1b[200~${pi.write('a.txt', 'x')}\x1b[201~\r`);
  await expect.poll(terminal.screen).toContain('tool said');
  terminal.type('\x04');

  expect(await terminal).toMatchObject({ code: 0, screen: expect.stringMatching(`${id} +closed`) });
  expect([join(world.repo, 'a.txt'), join(world.home.path, 'hook-ran')].filter(existsSync)).toEqual([]);
  expect(await world.wait(id)).toMatchObject({ status: 'closed', output: 'First answer' });
  expect(world.model.requests).toHaveLength(3);

  rmSync(sessionId);
  const failed = await inTerminal(world, ['take-over', '--id', id]);
  expect(failed).toMatchObject({ code: 1, screen: expect.stringMatching(/engine_crashed.*file is gone/s) });
});

test("Codex's interface works under the run's checks, and hands the conversation back", async () => {
  const world = await hostedWorld({ engine: codex, files: codex.projectHook('touch "$HOME/hook-ran"') });
  const { start, call, model, message, wait, home, transcript, recordWhere } = world;
  const id = await start('First «say Halfway»«hold working»', { worktree: true });
  await model.reached('working');
  const tui = await openConsole(world, id, 'engine');
  await tui.shows('First');
  await message(id, 'Meanwhile «say Finished»');

  const [byShell, byTool, byHook] = ['by-shell', 'by-tool', 'hook-ran'].map((name) => join(home.path, name));
  await tui.enter(`Typed «run echo mine >> a.txt; touch ${byShell}»${codex.write(byTool, 'x')}«say Did it»`);
  for (const path of [byShell, byTool]) {
    await recordWhere(id, ({ requests }) => requests.some(({ subject }) => subject === path));
    await call('access.answer', { id, answer: { decision: 'deny' } });
  }
  await expect.poll(() => transcript(id)).toContainEqual(expect.objectContaining({ type: 'text', text: 'Did it' }));
  await tui.leave();

  const run = await wait(id);
  expect(run).toMatchObject({ status: 'closed', output: 'Finished' });
  expect(readFileSync(join(home.path, '.codex/config.toml'), 'utf8')).not.toContain('trust_level');
  expect(patchOf(run).match(/^\+mine$/gm)).toHaveLength(1);
  expect(userTexts(model.requests.at(-1)).join()).toMatch(/First.*Typed.*Meanwhile/s);
  expect([byShell, byTool, byHook].filter(existsSync)).toEqual([]);
});

test('a workflow waits for an agent that is taken over, and cancelling one ends its interface', async () => {
  const world = await sharedWorld({
    script: ({ messages }) => (messages.at(-1).text.includes('interrupted') ? [{ text: 'Went on' }] : undefined),
  });
  const id = await world.launch(`return parallel(['a', 'b'].map((name) => () => agent('«hold ' + name + '»')))`);
  await Promise.all(['a', 'b'].map(world.model.reached));
  const agents = await world.agentsOf(id);
  const [first, second] = ['a', 'b'].map((name) => agents.find(({ taskPreview }) => taskPreview === `«hold ${name}»`));
  await Promise.all([first, second].map((agent) => openConsole(world, agent.id, 'engine')));

  const { run } = await world.call('runs.cancel', { id: second.id });
  expect([run.status, run.console]).toEqual(['cancelled', undefined]);
  await world.call('console.close', { id: first.id });
  expect((await world.wait(id)).structured).toEqual(['Went on', null]);
});

test('a shell keeps its worktree past the end of the agent, and its edits join the patch', async () => {
  const world = await sharedWorld();
  const { start, model, wait, call, repo } = world;
  const id = await start('«run echo agent > a.txt»«hold working»', { worktree: true });
  await model.reached('working');
  const terminal = inTerminal(world, ['shell', '--id', id], { env: { SHELL: '/bin/sh' } });
  await world.recordWhere(id, (run) => run.console === 'shell');
  model.release('working');
  expect(await wait(id)).toMatchObject({ status: 'closed', worktree: expect.any(String) });
  await expect(call('runs.delete', { id, force: true })).rejects.toMatchObject({ code: 'wrong_status' });

  const left = sleeper();
  terminal.type(
    `stty size; echo "nested=$ZSW_NESTED."; echo user > b.txt; nohup ${left.command} >/dev/null 2>&1 & exit\r`,
  );
  const { code, screen } = await terminal;
  expect([code, left.count()]).toEqual([0, 0]);
  expect(screen).toMatch(/30 100\nnested=\.\n.*Changed 2 files/s);
  expect(await call('runs.get', { id })).toMatchObject({ status: 'closed', worktree: null });

  const again = await openConsole(world, id, 'shell');
  await again.type('cat a.txt b.txt | tr "\\n" +\r');
  await again.shows('agent+user+');
  expect(existsSync(join(repo, 'b.txt'))).toBe(false);
});

test.for(['the client leaves', 'the host stops', 'the host is killed'])(
  'a shell ends when %s, and its work is kept',
  async (ending) => {
    const world = await sharedWorld();
    const { id } = await world.run('Hello', { worktree: true });
    const shell = await openConsole(world, id, 'shell');
    const busy = sleeper();
    await shell.type(`echo kept > b.txt; ${busy.command}\r`);
    await expect.poll(busy.count).toBe(1);

    if (ending === 'the client leaves') world.client.close();
    else if (ending === 'the host stops') await world.call('host.stop', {});
    else process.kill(world.client.host.pid, 'SIGKILL');
    await world.client.closed;

    const run = await (await world.reconnect()).call('console.wait', { id });
    expect([run.status, run.console, busy.count()]).toEqual(['closed', undefined, 0]);
    expect(patchOf(run)).toContain('+kept');
  },
);

test('agents may neither open, type in nor watch a console, and there must be a conversation to take over', async () => {
  const world = await sharedWorld();
  world.home.write({ '.zsw/config.json': { maxConcurrent: 1 } });
  const id = await world.start('«hold working»');
  const queued = await world.start('Later');
  const nested = await world.reconnect({ ZSW_NESTED: '1' });
  const codeOf = (call) => call.catch(({ code }) => code);

  const refusals = [
    nested.call('console.open', { id, kind: 'shell', ...SIZE }),
    nested.call('console.write', { id, keys: 'x' }),
    nested.call('feed.watch', { watchId: 'w', topic: { name: 'console', id } }),
    world.call('console.open', { id: queued, kind: 'engine', ...SIZE }),
  ];
  expect(await Promise.all(refusals.map(codeOf))).toEqual([...Array(3).fill('nested_call'), 'wrong_status']);
  expect(await world.zsw(['shell', '--id', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('needs a terminal'),
  });
});
