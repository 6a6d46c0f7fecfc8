import type { AgentSpec, Session } from '../../agents/index.ts';
import type { Run, RunDetail } from '../../contract/index.ts';
import { readTextIfPresent } from '../../system/files.ts';
import type { Services } from '../services.ts';

export function detailOf({ store: { runs, paths }, agents, patches }: Services, run: Run): RunDetail {
  const { id } = run;
  const outputFile = paths.outputFile(id);
  const session = runs.field<Session>(id, 'session');
  const spec = runs.field<AgentSpec>(id, 'spec');
  return {
    ...run,
    task: runs.field<string>(id, 'task') ?? '',
    output: readTextIfPresent(outputFile),
    structured: runs.field(id, 'structured'),
    outputFile,
    runDir: (run.kind === 'workflow' && run.package?.runFolder) || paths.runDir(id),
    worktree: patches.worktrees.find(id)?.root ?? null,
    base: patches.worktrees.baseOf(id),
    sessionId: session && !session.fork ? session.session : null,
    schema: spec?.schema ?? null,
    tools: spec?.tools ?? null,
    waitingMessages: agents.waitingMessages(id),
  };
}
