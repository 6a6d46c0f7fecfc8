import type { Run } from '../contract/index.ts';
import { NO_USAGE } from '../contract/usage.ts';

const PREVIEW_LENGTH = 300;
const SLUG_WORDS = 4;
const SLUG_LENGTH = 32;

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
