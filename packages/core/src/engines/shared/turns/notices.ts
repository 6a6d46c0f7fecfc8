import type { EngineEvent } from '../../engine.ts';

export const SUMMARIZED: EngineEvent = {
  type: 'notice',
  text: 'Earlier messages were summarized to fit the context window.',
};
