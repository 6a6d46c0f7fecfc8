import type { CallInput, Landing } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import { create } from 'zustand';
import { call, onEachConnection } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { navigate, useRoute } from '../../state/route.ts';
import { toast, toastFailure } from '../../state/toasts.ts';
import { t } from './messages.ts';
import { updateReview } from './review.ts';

const POLL_MS = 200;

/** The host's landings, by the project or, for a check alone, the run that each is for. */
export const useLandings = create<Record<string, Landing | undefined>>(() => ({}));

/** By project: the landing whose outcome Land passes over, because the user is planning the next. */
export const usePassedOver = create<Record<string, string | undefined>>(() => ({}));

export function showLanding(project: string): void {
  usePassedOver.setState({ [project]: undefined });
  navigate({ name: 'land', project });
}

/** The rejection that shows the check to fail with no patch at all. */
export const brokenCheckOf = (landing: Landing | undefined) =>
  landing?.result?.rejected.find(({ brokenAlready }) => brokenAlready);

export function describeLanding(landing: Landing): string {
  const { ids, progress, result, failure } = landing;
  if (failure) return t('landingFailed');
  if (brokenCheckOf(landing)) return t('brokenAlready');
  if (result) return t('landedCount', { landed: result.applied.length, total: ids.length });
  if (progress?.stage !== 'checking') return t(progress?.stage ?? 'merging');
  return t('checkingSome', { number: progress.checksRun + 1, checking: progress.checking.length, total: ids.length });
}

/** A check can take minutes, so its end is announced to a user who has gone elsewhere. */
function conclude(landing: Landing): void {
  const { subject, isDryRun, result, failure } = landing;
  refreshQueries();
  if (isDryRun) return;
  for (const id of result?.applied ?? []) updateReview(id, () => ({ isChoiceApplied: true }));
  if (useRoute.getState().name === 'land') return;
  if (failure) toastFailure(ZswError.from(failure));
  else toast(describeLanding(landing), { label: t('follow'), run: () => showLanding(subject) });
}

let nextPoll: ReturnType<typeof setTimeout> | undefined;

async function readLandings(startedFor?: string): Promise<void> {
  // A lost connection is shown elsewhere, and the next one reads them again.
  const landings = await call('landings.list', {}).catch(() => null);
  if (!landings) return;
  const before = useLandings.getState();
  useLandings.setState(Object.fromEntries(landings.map((landing) => [landing.subject, landing])), true);
  for (const landing of landings) {
    if (!landing.isRunning && (before[landing.subject]?.isRunning || landing.subject === startedFor)) conclude(landing);
  }
  clearTimeout(nextPoll);
  if (landings.some(({ isRunning }) => isRunning)) nextPoll = setTimeout(readLandings, POLL_MS);
}

export function followLandings(): void {
  onEachConnection(() => void readLandings());
  // Another window may have started one.
  window.addEventListener('focus', () => void readLandings());
}

/** Applies patches, or only checks them, and follows its progress. */
export async function startLanding(request: CallInput<'landings.start'>): Promise<void> {
  await readLandings((await call('landings.start', request)).subject);
}

export const stopLanding = ({ landingId }: Landing) => call('patches.stop', { landingId });

export async function dismissLanding({ subject }: Landing): Promise<void> {
  await call('landings.dismiss', { subject });
  await readLandings();
}
