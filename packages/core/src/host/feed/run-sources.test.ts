import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../../store/index.ts';
import { newRunFields } from '../../store/new-run.ts';
import { dataPaths } from '../../system/paths.ts';
import { boardSource } from './run-sources.ts';

function openBoard() {
  const home = createHome();
  const store = openStore(dataPaths(home.env), home.env);
  const board = boardSource(store, () => {});
  onTestFinished(() => {
    board.close();
    store.database.close();
    home.remove();
  });
  const add = (id, fields) =>
    store.runs.create({ ...newRunFields(id), id, kind: 'agent', parentId: null, status: 'closed', ...fields }, id);
  return { store, board, add };
}

test('an old attempt stays on the board for as long as a rival is there', () => {
  const { board, add } = openBoard();
  add('winner', { startedAt: 1, attemptGroup: 'open', patch: { state: 'applied' } });
  add('rival', { startedAt: 1, attemptGroup: 'open', patch: { state: 'pending' } });
  add('forgotten', { startedAt: 1, attemptGroup: 'settled', patch: { state: 'applied' } });
  for (let index = 0; index < 50; index++) add(`later-${index}`, { startedAt: 2 });

  const old = board.snapshot().runs.filter(({ startedAt }) => startedAt === 1);
  expect(old.map(({ id }) => id).sort()).toEqual(['rival', 'winner']);
});

test("a workflow's agent is on the board while its patch waits", () => {
  const { board, add } = openBoard();
  for (const state of ['pending', 'applied']) add(state, { parentId: 'workflow', patch: { state } });
  expect(board.snapshot().runs.map(({ id }) => id)).toEqual(['pending']);
});

test('busy agents take turns, and none is left out', () => {
  const { store, board, add } = openBoard();
  const ids = Array.from({ length: 50 }, (_, index) => `busy-${index}`);
  for (const id of ids) add(id, { status: 'running' });
  const logs = ids.map((id) => store.logs.open(id));
  const turns = [1, 2, 3].map(() => {
    for (const log of logs) log.add({ type: 'text', text: 'Working' });
    return Object.keys(board.takeChanges().activity);
  });
  for (const log of logs) log.close();
  expect(turns.map(({ length }) => length)).toEqual([20, 20, 20]);
  expect(new Set(turns.flat())).toEqual(new Set(ids));
});
