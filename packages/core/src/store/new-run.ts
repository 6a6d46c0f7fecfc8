import type { Run, Usage } from '../contract/index.ts';

const PREVIEW_LENGTH = 300;
const SLUG_WORDS = 4;
const SLUG_LENGTH = 32;

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0, cost: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  totalTokens: a.totalTokens + b.totalTokens,
  cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
});

const previewOf = (task: string): string =>
  task.trimStart().slice(0, PREVIEW_LENGTH).toWellFormed().replace(/\s+/g, ' ').trim();

/** A name for a run whose user gave none, from the first words of its task. */
export function slugOf(task: string): string {
  const words = previewOf(task)
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['agent'];
  return [...words.slice(0, SLUG_WORDS).join('-')].slice(0, SLUG_LENGTH).join('');
}

/** The fields that every run starts with. */
export const newRunFields = (task: string) =>
  ({
    taskPreview: previewOf(task),
    status: 'created',
    waitingFor: null,
    requests: [],
    patch: null,
    startedAt: Date.now(),
    launchedAt: null,
    endedAt: null,
    usage: NO_USAGE,
    failure: null,
    dismissed: false,
  }) satisfies Partial<Run>;
