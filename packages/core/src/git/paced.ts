import { setImmediate as yieldToOthers } from 'node:timers/promises';

const SLICE_MS = 8;

/**
 * Gives the items one by one, and the thread back in between whenever a slice of time is used up.
 * It is for loops of synchronous file calls, which cost a tenth of what asynchronous ones do.
 */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let since = performance.now();
  for (const item of items) {
    yield item;
    if (performance.now() - since < SLICE_MS) continue;
    await yieldToOthers();
    since = performance.now();
  }
}

export async function those<Item>(items: Iterable<Item>, test: (item: Item) => unknown): Promise<Item[]> {
  const passed: Item[] = [];
  for await (const item of paced(items)) if (test(item)) passed.push(item);
  return passed;
}
