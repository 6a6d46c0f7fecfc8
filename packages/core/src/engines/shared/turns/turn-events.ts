import { redact, secretsIn } from '../../../system/redactor.ts';
import type { Turn } from '../../engine.ts';
import { EventBatch } from './event-batch.ts';
import { withTerminal } from './terminal-view.ts';

/** For an adapter that reads its engine in the host: events are joined, drawn for the terminal tab, and hold no key. */
export function turnEvents({ emit, runner, env }: Pick<Turn, 'emit' | 'runner' | 'env'>): EventBatch {
  const show = withTerminal(emit, runner === 'spawn' ? 'everything' : 'commands');
  const secrets = secretsIn(env);
  return new EventBatch((events) => {
    for (const event of events) show(event.type === 'raw' ? { ...event, line: redact(event.line, secrets) } : event);
  });
}
