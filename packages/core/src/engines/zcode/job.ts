import type { EngineNeeds } from '../../system/guard.ts';
import type { Launch } from '../../system/node.ts';
import type { Turn } from '../engine.ts';
import type { SessionEvents } from './events.ts';

/** One turn, ready for either runner. */
export interface Job {
  turn: Turn;
  prompt: string;
  denied: string[];
  launch(args: string[]): Launch;
  needs: EngineNeeds;
  events: SessionEvents;
}
