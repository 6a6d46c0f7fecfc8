import type { Consoles } from '../../agents/index.ts';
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

type TextListener = (runId: string, text: string) => void;

/** Output that only grows. `subscribe` gives the function that stops listening. */
function textSource(
  id: string,
  subscribe: (listener: TextListener) => () => void,
  tail: () => string,
  onChange: () => void,
): Source<'terminal'> & Source<'console'> {
  let backlog = '';
  const listen = (runId: string, text: string): void => {
    if (runId !== id || backlog.length > MAX_BACKLOG_LENGTH) return;
    backlog += text;
    onChange();
  };
  return {
    snapshot() {
      backlog = '';
      return tail();
    },
    takeChanges() {
      const taken = backlog;
      backlog = '';
      return taken.length > MAX_BACKLOG_LENGTH ? null : taken;
    },
    close: subscribe(listen),
  };
}

export function terminalSource(logs: RunLogs, id: string, onChange: () => void): Source<'terminal'> {
  const subscribe = (listener: TextListener) => {
    logs.on('terminal', listener);
    return () => logs.off('terminal', listener);
  };
  return textSource(id, subscribe, () => logs.terminalTail(id), onChange);
}

export function consoleSource(consoles: Consoles, id: string, onChange: () => void): Source<'console'> {
  const subscribe = (listener: TextListener) => {
    consoles.on('output', listener);
    return () => consoles.off('output', listener);
  };
  return textSource(id, subscribe, () => consoles.output(id), onChange);
}
