import { z } from 'zod';

const UNKNOWN = { type: 'unknown' } as const;

/** A newer engine has kinds that zsw does not know, and may have changed one that it does. Both are passed over. */
export const orUnknown = <Known extends z.ZodType>(known: Known) => z.union([known, z.any().transform(() => UNKNOWN)]);
