import type { TopicName, Topics } from '../../contract/index.ts';

/** Collects one topic's changes for one viewer. */
export interface Source<Name extends TopicName = TopicName> {
  /** The state now, which makes the changes so far needless. */
  snapshot(): Topics[Name]['snapshot'];
  /** Null if there were so many that a snapshot is cheaper. */
  takeChanges(): Topics[Name]['changes'] | null;
  close(): void;
}
