import type { TranscriptChange } from '../../contract/index.ts';
import type { RunLogs } from '../../store/run-logs.ts';
import type { Source } from './source.ts';

/** The most text held back for a viewer that is not reading. Past it, the viewer gets a snapshot. */
const MAX_BACKLOG_LENGTH = 4_000_000;

export function transcriptSource(logs: RunLogs, id: string, onChange: () => void): Source<'transcript'> {
  let changes: TranscriptChange[] = [];
  let backlog = 0;
  const listen = (runId: string, change: TranscriptChange): void => {
    if (runId !== id || backlog > MAX_BACKLOG_LENGTH) return;
    const last = changes.at(-1);
    if (last && 'append' in last && 'append' in change && last.append === change.append) last.text += change.text;
    else changes.push({ ...change });
    backlog += 'put' in change ? JSON.stringify(change.put).length : change.text.length;
    onChange();
  };
  const take = (): TranscriptChange[] => {
    const taken = changes;
    changes = [];
    backlog = 0;
    return taken;
  };
  logs.on('transcript', listen);
  return {
    snapshot() {
      take();
      return logs.page(id);
    },
    takeChanges: () => (backlog > MAX_BACKLOG_LENGTH ? null : take()),
    close: () => logs.off('transcript', listen),
  };
}

export function terminalSource(logs: RunLogs, id: string, onChange: () => void): Source<'terminal'> {
  let backlog = '';
  const listen = (runId: string, text: string): void => {
    if (runId !== id || backlog.length > MAX_BACKLOG_LENGTH) return;
    backlog += text;
    onChange();
  };
  logs.on('terminal', listen);
  return {
    snapshot() {
      backlog = '';
      return logs.terminalTail(id);
    },
    takeChanges() {
      const taken = backlog;
      backlog = '';
      return taken.length > MAX_BACKLOG_LENGTH ? null : taken;
    },
    close: () => logs.off('terminal', listen),
  };
}
