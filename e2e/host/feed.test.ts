import { once } from 'node:events';
import { connect } from 'node:net';
import { dataPaths } from '@zsw/core/client';
import { VERSION, watch } from '@zsw/core/contract';
import { expect, test } from 'vitest';
import { openRpc } from '../../packages/core/src/system/rpc.ts';
import { sharedHost } from '../support/shared-host.ts';

const { hostedWorld } = sharedHost();

/** Keeps a transcript as any viewer would. */
function transcriptView() {
  const items = new Map();
  return {
    texts: (type) => [...items.values()].filter((item) => item.type === type).map(({ text }) => text),
    receive({ snapshot, changes }) {
      if (snapshot) items.clear();
      for (const change of changes ?? snapshot.items.map((put) => ({ put }))) {
        if (change.put) items.set(change.put.seq, change.put);
        else items.get(change.append).text += change.text;
      }
    },
  };
}

const words = (count) => Array.from({ length: count }, (_, n) => `${n} `);

test('fifty agents streaming at once lose nothing, and one of them can still be cancelled', async () => {
  const streamed = words(2000);
  const { start, call, client, home, model } = await hostedWorld({
    script: ({ messages }) => (messages.at(-1).text === 'stream' ? streamed.map((text) => ({ text })) : undefined),
  });
  home.write({ '.zsw/config.json': { maxConcurrent: 51 } });
  const held = await start('«hold never»');
  await model.reached('never');
  const agents = await Promise.all(
    Array.from({ length: 50 }, async () => {
      const id = await start('stream');
      const view = transcriptView();
      await watch(client, { name: 'transcript', id }, view.receive).started;
      return { id, view };
    }),
  );
  expect((await call('runs.cancel', { id: held })).cancelled).toBe(true);

  const ended = await call('runs.wait', { ids: agents.map(({ id }) => id) });
  expect(new Set(ended.map(({ output }) => output.trim()))).toEqual(new Set([streamed.join('').trim()]));
  for (const { view } of agents) expect(view.texts('text')).toEqual([streamed.join('')]);
});

test('a viewer that stops reading holds up no agent, and catches up from a snapshot', async () => {
  const { start, wait, home, model } = await hostedWorld();
  const id = await start('«hold go»«run yes line | head -n 3000000»«say Done.»');
  const socket = connect(dataPaths(home.env).socket);
  await once(socket, 'connect');
  let terminal = '';
  const view = transcriptView();
  const feed = (event) => {
    if (event.watchId === 'transcript') view.receive(event);
    else terminal = event.snapshot ?? terminal + event.changes;
  };
  const slow = openRpc(socket, { feed }, {});
  await slow.call('host.hello', { version: VERSION, env: {} });
  for (const name of ['transcript', 'terminal']) await slow.call('feed.watch', { watchId: name, topic: { name, id } });

  socket.pause();
  model.release('go');
  expect((await wait(id)).output).toBe('Done.');
  socket.resume();
  await expect.poll(() => view.texts('text')).toEqual(['Done.']);
  await expect.poll(() => terminal).toContain('line');
  expect(terminal.length).toBeLessThan(15_000_000);
  socket.destroy();
});

test('the board shows runs as they start, work and end', async () => {
  const { start, wait, client, model, call } = await hostedWorld();
  const board = { runs: {}, activity: {}, total: 0 };
  await watch(client, { name: 'board' }, (event) => {
    const { runs, removed, activity, total } = event.snapshot ?? event.changes;
    for (const run of runs) board.runs[run.id] = run.status;
    for (const id of removed) delete board.runs[id];
    Object.assign(board.activity, activity);
    board.total = total;
  }).started;

  const id = await start('«call read {"path":"README.md"}»«say So far»«hold here»');
  const lines = [
    { tool: 'read', text: 'README.md' },
    { tool: null, text: 'So far' },
  ];
  await expect.poll(() => board).toEqual({ runs: { [id]: 'running' }, activity: { [id]: lines }, total: 1 });
  model.release('here');
  await wait(id);
  expect(board.runs[id]).toBe('closed');
  await call('runs.delete', { id });
  await expect.poll(() => [board.runs, board.total]).toEqual([{}, 0]);
});
