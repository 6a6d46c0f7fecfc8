import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { workshop } from '../test/workshop.ts';

test.each(['made', 'reused'])(
  'whenever a host dies, a worktree that was being %s blocks and leaves nothing',
  async (how) => {
    const { store, patches, start, turn, run, clean, env } = workshop();
    const write = store.database.run.bind(store.database);
    let deaths = 0;
    for (let hasDied = true; hasDied; deaths++) {
      if (how === 'reused') await run({});
      const id = await start();
      let writesLeft = deaths;
      const dying = vi.spyOn(store.database, 'run').mockImplementation((sql, ...values) => {
        if (writesLeft < 0 || (sql.includes(' worktrees ') && writesLeft-- === 0)) throw new Error('The host died.');
        return write(sql, ...values);
      });
      await turn(id, { 'b.txt': 'b' }).catch(() => {});
      hasDied = writesLeft < 0;
      dying.mockRestore();

      await patches.recover(env);
      await turn(id, { 'b.txt': 'b' });
      expect(store.runs.get(id).patch.files).toBe(1);
      await clean();
      expect([store.paths.worktrees, store.paths.workspaces].flatMap((folder) => readdirSync(folder))).toEqual([]);
    }
    expect(deaths).toBeGreaterThan(3);
  },
);
