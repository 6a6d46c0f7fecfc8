import type { Snippet } from '@zsw/core/contract';
import { call } from '../host.ts';
import { noteMore } from '../listing.ts';
import { limitOption, statusOption } from '../options.ts';
import { print } from '../output.ts';
import { listRow } from '../records.ts';
import { command } from '../usage.ts';

const asText = ({ before, match, after }: Snippet): string => before + match + after;

export const searchCommand = command('search', 'Find runs by their tasks, messages, outputs and patches', [
  'zsw search "rate limiter" --status closed',
])
  .argument('<text...>', 'the words to look for')
  .addOption(statusOption())
  .addOption(limitOption())
  .action(async (words, { status, limit }) => {
    const { hits, more } = await call('runs.search', { text: words.join(' '), status, limit });
    await print(
      hits.map(({ run, snippet }) => ({ ...listRow(run), snippet: asText(snippet) })),
      ({ searchHit }) =>
        hits.length > 0 ? hits.flatMap(({ run, snippet }) => searchHit(run, snippet)) : 'No run matches.',
    );
    if (more) noteMore(hits.length);
  });
