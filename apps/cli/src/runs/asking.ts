import { watch } from '@zsw/core/contract/connection';
import { host } from '../host.ts';
import { note } from '../output/index.ts';
import { describeRequest } from './needs.ts';

/** Does work that may have to ask on a run's behalf, such as a check, and says on stderr what it asks. */
export async function showingRequests<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
  const told = new Set<string>();
  const { started, stop } = watch(await host(), { name: 'run', id: id.trim().toLowerCase() }, (event) => {
    for (const run of ('snapshot' in event ? event.snapshot : event.changes).runs) {
      for (const request of run.requests) {
        if (!told.has(request.id)) note(describeRequest(run, request));
        told.add(request.id);
      }
    }
  });
  try {
    await started;
    return await work();
  } finally {
    stop();
  }
}
