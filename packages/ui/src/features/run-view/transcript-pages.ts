import type { TopicEvent, TranscriptItem, TranscriptPage } from '@zsw/core/contract';

/** Items that a change leaves alone keep their identity, so a streamed token redraws one row. */
export function reduceTranscript(page: TranscriptPage | undefined, event: TopicEvent<'transcript'>): TranscriptPage {
  if ('snapshot' in event) return { items: inOrder(event.snapshot.items), earlier: event.snapshot.earlier };
  const items = [...(page?.items ?? [])];
  for (const change of event.changes) {
    const seq = 'put' in change ? change.put.seq : change.append;
    const at = items.findLastIndex((item) => item.seq <= seq);
    const known = items[at]?.seq === seq ? items[at] : undefined;
    if (!('put' in change)) {
      if (known) items[at] = { ...known, text: known.text + change.text };
    } else if (known) items[at] = change.put;
    else items.splice(at + 1, 0, change.put);
  }
  return { items, earlier: page?.earlier ?? null };
}

export const withEarlierPage = (page: TranscriptPage, earlier: TranscriptPage): TranscriptPage => ({
  items: inOrder([...earlier.items, ...page.items]),
  earlier: earlier.earlier,
});

/** Items are stored as they end, which for parallel tool calls is not the order in which they began. */
function inOrder(items: TranscriptItem[]): TranscriptItem[] {
  return [...new Map(items.map((item) => [item.seq, item])).values()].sort((a, b) => a.seq - b.seq);
}
