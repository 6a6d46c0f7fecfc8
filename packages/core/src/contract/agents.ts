import { z } from 'zod';
import { MAX_ATTEMPTS } from './choices.ts';
import {
  Access,
  ById,
  command,
  InDirectory,
  JsonSchema,
  Milliseconds,
  RunId,
  RunnerKind,
  Text,
  Thinking,
} from './common.ts';
import type { AgentRun } from './runs.ts';

export const AgentStart = InDirectory.extend({
  task: Text,
  slug: Text.max(200).optional(),
  /** An agent file's name or path. */
  agent: Text.optional(),
  engine: Text.optional(),
  model: Text.optional(),
  thinking: Thinking.optional(),
  runner: RunnerKind.optional(),
  access: Access.optional(),
  worktree: z.boolean().default(false),
  /** A commit to start from, in the place of the checkout's files. It implies a worktree. */
  base: Text.optional(),
  conversation: z.boolean().default(false),
  /** Starts from a copy of this agent's conversation. */
  fork: RunId.optional(),
  /** The answer must match this. A string is a description in words, met by any JSON object. */
  schema: JsonSchema.or(Text).optional(),
  allowTools: z.array(Text).optional(),
  denyTools: z.array(Text).optional(),
  /** For each turn, not counting time in the queue. */
  timeoutMs: Milliseconds.optional(),
});
export type AgentStart = z.output<typeof AgentStart>;

export const AgentAttempts = AgentStart.extend({
  attempts: z.int().min(1).max(MAX_ATTEMPTS),
  /** The attempts take each list in turn, so lists of one length make pairs. */
  engines: z.array(Text).default([]),
  models: z.array(Text).default([]),
});
export type AgentAttempts = z.output<typeof AgentAttempts>;

export type Delivery = 'steered' | 'queued' | 'new-turn';

export const agentCalls = {
  'agents.start': command(AgentStart).returns<AgentRun>(),
  /** One task several times, each in its own worktree. */
  'agents.attempt': command(AgentAttempts).returns<AgentRun[]>(),
  'agents.message': command(ById.extend({ text: Text })).returns<{ run: AgentRun; delivery: Delivery }>(),
  /** Stops its turn and frees its slot until it is resumed. Answers once it has stopped. */
  'agents.pause': command(ById).returns<AgentRun>(),
  /** Carries on an agent that is paused or ended early. Any other is returned as it is. */
  'agents.resume': command(ById).returns<AgentRun>(),
};
