import type { Usage } from './index.ts';

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0, cost: 0 };

export const addUsage = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  totalTokens: a.totalTokens + b.totalTokens,
  cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
});
