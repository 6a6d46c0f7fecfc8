import { z } from 'zod';
import { ById, command, query, RunId } from './common.ts';
import { TerminalSize } from './console.ts';
import type { Run } from './runs.ts';

export type TranscriptEntry =
  | { type: 'user'; text: string; steered: boolean }
  | { type: 'text' | 'thinking'; text: string }
  /** `subject` is the call in a line, such as its path or command; `input` is its arguments as JSON; `text` is its output. */
  | { type: 'tool'; name: string; subject: string; input: string; text: string; state: 'running' | 'done' | 'failed' }
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; text: string };

/** `seq` orders a run's items and identifies each. A workflow's transcript is its log. */
export type TranscriptItem = TranscriptEntry & { seq: number; at: number };

export interface TranscriptPage {
  items: TranscriptItem[];
  /** Where to read from for the page before this one; null at the start. */
  earlier: number | null;
}

/** `put` adds or replaces an item; `append` extends its text. */
export type TranscriptChange = { put: TranscriptItem } | { append: number; text: string };

/** One of the last few things that a working agent did. */
export interface ActivityLine {
  tool: string | null;
  text: string;
  /** The words are the host's, not the agent's. */
  isNotice?: true;
}

export interface RunChanges {
  runs: Run[];
  removed: string[];
  activity: Record<string, ActivityLine[]>;
  /** Runs in history, not counting workflows' agents. */
  total: number;
}

/**
 * What can be watched. The first event of a watch is a snapshot, and the host sends another in place of changes that
 * a slow viewer fell behind on, so a viewer only ever has to replace or merge.
 */
export interface Topics {
  /** Runs without a parent that are live, need the user or are recent; and any agent that has a request. */
  board: { snapshot: RunChanges; changes: RunChanges };
  /** One run and its agents. */
  run: { snapshot: RunChanges; changes: RunChanges };
  transcript: { snapshot: TranscriptPage; changes: TranscriptChange[] };
  terminal: { snapshot: string; changes: string };
  /** What the run's console shows. It is never stored, and agents may not watch it. */
  console: { snapshot: string; changes: string };
}
export type TopicName = keyof Topics;

export type TopicEvent<Name extends TopicName> =
  { snapshot: Topics[Name]['snapshot'] } | { changes: Topics[Name]['changes'] };

export const Topic = z.discriminatedUnion('name', [
  z.object({ name: z.literal('board') }),
  z.object({ name: z.enum(['run', 'transcript', 'terminal', 'console']), id: RunId }),
]);
export type Topic = z.output<typeof Topic>;

/** The client picks `watchId`, so that it is listening before the first event. */
export type FeedEvent = { watchId: string } & TopicEvent<TopicName>;

export const feedCalls = {
  'feed.watch': query(z.object({ watchId: z.string(), topic: Topic })).returns<void>(),
  'feed.unwatch': query(z.object({ watchId: z.string() })).returns<void>(),
  /** The last page, or the one that ends at a page's `earlier`. */
  'transcript.read': query(ById.extend({ before: z.int().nonnegative().optional() })).returns<TranscriptPage>(),
  /** Does nothing unless the run has a live pty. */
  'terminal.resize': command(ById.extend(TerminalSize.shape)).returns<void>(),
};
