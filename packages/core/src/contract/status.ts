export const STATUSES = ['created', 'running', 'idle', 'closed', 'error', 'timeout', 'cancelled', 'lost'] as const;
export type Status = (typeof STATUSES)[number];

/** Queued or working: the host still owes this run an ending. */
export const isLive = (status: Status): boolean => status === 'created' || status === 'running';

export const endedEarly = (status: Status): boolean => !isLive(status) && status !== 'idle' && status !== 'closed';
