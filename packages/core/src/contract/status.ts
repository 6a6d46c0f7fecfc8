export const STATUSES = ['created', 'running', 'idle', 'closed', 'error', 'timeout', 'cancelled', 'lost'] as const;
export type Status = (typeof STATUSES)[number];

/** Queued or working: the host still owes this run an ending. */
export const isLive = (status: Status): boolean => status === 'created' || status === 'running';

export const endedEarly = (status: Status): boolean => !isLive(status) && status !== 'idle' && status !== 'closed';

/** A workflow whose script returned, though some of its agents or branches failed. */
export const partlyFailed = ({ kind, status, failure }: { kind: string; status: Status; failure: unknown }): boolean =>
  kind === 'workflow' && status === 'closed' && failure !== null;

/** Whether the checkout has any of a patch. */
export const isInCheckout = (patch: { state: string; partlyApplied?: true } | null): boolean =>
  patch?.state === 'applied' || Boolean(patch?.partlyApplied);
