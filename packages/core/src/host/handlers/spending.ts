import type { spendingCalls } from '../../contract/index.ts';
import { diskUsage } from '../../system/disk-usage.ts';
import type { Handlers, Services } from '../services.ts';

export const spendingHandlers = ({ store: { spending, paths }, sample }: Services): Handlers<typeof spendingCalls> => ({
  'usage.report'(request) {
    const { days, rows } = spending.report(request.days);
    // The sample's model is scripted, so nothing was spent there.
    return { days, rows: rows.filter(({ project }) => project !== sample.project) };
  },

  async 'usage.disk'(_, { env, signal }) {
    const measure = (...places: string[]) => diskUsage(places, env, signal);
    return {
      worktrees: await measure(paths.worktrees, paths.workspaces),
      transcripts: await measure(paths.runs),
      outputs: await measure(paths.outputs),
      database: await measure(paths.database, `${paths.database}-wal`),
    };
  },
});
