import { setTimeout as sleep } from 'node:timers/promises';
import type { Message, ModelRequest, Part } from '@zsw/scripted-model';
import { type Beat, OFF_SCRIPT, REVIEW_BEATS, REVIEW_TASK, SCENES } from './scenes.ts';

/** Roughly the pace of a real model, so that there is something to watch. */
const THINKING_MS = 900;
const WORD_MS = 70;

function beatFor(messages: Message[]): Beat {
  const [first, ...later] = messages.filter(({ role }) => role === 'user');
  const scene = SCENES.find(({ task }) => first?.text.includes(task));
  const beats = scene?.beats ?? (first?.text.includes(REVIEW_TASK) ? REVIEW_BEATS : []);
  const next = beats[messages.filter(({ role }) => role === 'assistant').length];
  if (!next) return { say: OFF_SCRIPT };
  const justMessaged = later.length > 0 && messages.at(-1)?.role === 'user';
  return justMessaged
    ? { ...next, say: `Your message arrived, though a scripted model cannot act on it. ${next.say}` }
    : next;
}

export async function* sampleScript({ messages, signal }: ModelRequest): AsyncGenerator<Part> {
  const { say, tool } = beatFor(messages);
  await sleep(THINKING_MS, null, { signal });
  for (const text of say.split(/(?<= )/)) {
    yield { text };
    await sleep(WORD_MS, null, { signal });
  }
  if (tool) yield { tool: tool[0], input: tool[1] };
}
