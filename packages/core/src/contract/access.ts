import { z } from 'zod';
import { ById, command, Text } from './common.ts';

/** Something that a run cannot do, or know, without the user. */
export interface ApprovalRequest {
  id: string;
  askedAt: number;
  /** A `question` takes text. The others take allow or deny. */
  kind: 'read' | 'write' | 'network' | 'command' | 'tool' | 'sign-off' | 'question';
  /** The path, host, command or tool; for a question or sign-off, its text. */
  subject: string;
  reason: string | null;
}

export const Answer = z.discriminatedUnion('decision', [
  z.object({ decision: z.literal('allow'), scope: z.enum(['once', 'run', 'project']).default('once') }),
  z.object({ decision: z.literal('deny') }),
  z.object({ decision: z.literal('text'), text: Text }),
]);
export type Answer = z.output<typeof Answer>;

export const accessCalls = {
  /** Answers the oldest request of this run or of its agents, unless `requestId` names another. */
  'access.answer': command(
    ById.extend({ requestId: z.string().optional(), answer: Answer }),
  ).returns<ApprovalRequest>(),
};
