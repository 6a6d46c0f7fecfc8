import type { TranscriptItem } from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import { writeInto } from './index.ts';

const MAX_LOG_LENGTH = 8_000_000;

function lineOf(item: TranscriptItem): string {
  const text = item.type === 'tool' ? `$ ${item.subject}\n${item.text}` : item.text;
  return `[${new Date(item.at).toISOString()}] ${text.trimEnd()}\n`;
}

/** The whole log, or the end of a very long one. */
function logOf({ logs }: Store, id: string): string {
  let text = '';
  let before: number | undefined;
  do {
    if (text.length > MAX_LOG_LENGTH) return `The earlier lines are left out: zsw logs --id ${id}\n${text}`;
    const { items, earlier } = logs.page(id, before);
    text = items.map(lineOf).join('') + text;
    before = earlier ?? undefined;
  } while (before !== undefined);
  return text;
}

/** The run's log and report, for those who have only the folder. */
export function writeResults(store: Store, id: string, folder: string, report: string, result: unknown) {
  writeInto(folder, 'logs/run.log', logOf(store, id));
  writeInto(folder, 'results/report.md', report);
  writeInto(folder, 'results/result.json', `${JSON.stringify(result ?? null, null, 2)}\n`);
}
