import type { ApplyResult, CallInput, Failure, LandingProgress } from '@zsw/core/contract';
import { toFailure } from '@zsw/core/contract/errors';
import { create } from 'zustand';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { t } from './messages.ts';

const POLL_MS = 400;

export interface Landing {
  landingId: string;
  ids: string[];
  check: string | undefined;
  startedAt: number;
  isRunning: boolean;
  progress?: LandingProgress;
  result?: ApplyResult;
  failure?: Failure;
}

/** By the run or project that each is for. They are kept here because a check goes on when its screen is left. */
export const useLandings = create<Record<string, Landing | undefined>>(() => ({}));

export const forgetLanding = (key: string): void => useLandings.setState({ [key]: undefined });

/** Applies patches, or only checks them, and follows its progress. Does nothing while the last one is under way. */
export async function startLanding(key: string, request: CallInput<'patches.apply'>): Promise<void> {
  if (useLandings.getState()[key]?.isRunning) return;
  const landingId = crypto.randomUUID();
  let landing: Landing = { landingId, ids: request.ids, check: request.check, startedAt: Date.now(), isRunning: true };
  function report(changes: Partial<Landing>): void {
    if (!landing.isRunning) return;
    landing = { ...landing, ...changes };
    useLandings.setState({ [key]: landing });
  }
  report({});

  const poll = setInterval(async () => {
    // Whatever makes this fail is reported by the apply itself.
    const progress = await call('patches.progress', { landingId }).catch(() => null);
    if (progress) report({ progress });
  }, POLL_MS);
  const outcome = await call('patches.apply', { ...request, landingId }).then(
    (result) => ({ result }),
    (error) => ({ failure: toFailure(error) }),
  );
  clearInterval(poll);
  report({ ...outcome, isRunning: false });
  refreshQueries();
}

export const stopLanding = ({ landingId }: Landing) => call('patches.stop', { landingId });

export function describeLanding({ ids, progress, result }: Landing): string {
  if (result) return t('landedCount', { landed: result.applied.length, total: ids.length });
  if (progress?.stage !== 'checking') return t(progress?.stage ?? 'merging');
  return t('checkingSome', { number: progress.checksRun + 1, checking: progress.checking.length, total: ids.length });
}
