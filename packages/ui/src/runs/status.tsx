import type { Run, Status, WaitingFor } from '@zsw/core/contract';
import { isLive, partlyFailed } from '@zsw/core/contract/status';
import clsx from 'clsx';
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleEllipsis,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  ClockAlert,
  Contrast,
  FlaskConical,
  Gauge,
  Hourglass,
  Keyboard,
  Unplug,
} from 'lucide-react';
import { formatDuration } from '../i18n/format.ts';
import { useEndOrNow } from '../state/clock.ts';
import { t } from './messages.ts';

const LOOKS = {
  queued: [CircleDashed, 'text-dim'],
  running: [Contrast, 'text-accent'],
  asking: [CircleQuestionMark, 'text-attention'],
  paused: [CirclePause, 'text-dim'],
  budget: [Gauge, 'text-attention'],
  tried: [FlaskConical, 'text-attention'],
  'rate-limited': [Hourglass, 'text-attention'],
  'taken-over': [Keyboard, 'text-accent'],
  idle: [CircleEllipsis, 'text-good'],
  done: [CircleCheck, 'text-good'],
  partial: [CircleAlert, 'text-attention'],
  failed: [CircleX, 'text-bad'],
  timeout: [ClockAlert, 'text-bad'],
  cancelled: [CircleSlash, 'text-dim'],
  interrupted: [Unplug, 'text-attention'],
} as const;

/** What a run is doing, in the user's terms rather than the host's. */
export type State = keyof typeof LOOKS;

export const STATE_OF_STATUS: Record<Status, State> = {
  created: 'queued',
  running: 'running',
  idle: 'idle',
  closed: 'done',
  error: 'failed',
  timeout: 'timeout',
  cancelled: 'cancelled',
  lost: 'interrupted',
};

const STATE_OF_WAIT: Record<WaitingFor, State> = {
  slot: 'queued',
  answer: 'asking',
  'rate-limit': 'rate-limited',
  budget: 'budget',
  resume: 'paused',
  'take-over': 'taken-over',
};

/** Its first agents have been tried, and the rest wait for the user. */
export const awaitsRelease = (run: Run): boolean =>
  run.kind === 'workflow' && run.waitingFor === 'budget' && run.limitReached === 'tryFirst';

export function stateOf(run: Run): State {
  if (run.requests.length > 0) return 'asking';
  if (run.console === 'engine') return 'taken-over';
  if (awaitsRelease(run)) return 'tried';
  if (isLive(run.status) && run.waitingFor) return STATE_OF_WAIT[run.waitingFor];
  return partlyFailed(run) ? 'partial' : STATE_OF_STATUS[run.status];
}

export const stateName = (state: State): string => t(`state-${state}`);
export const stateColor = (state: State): string => LOOKS[state][1];

export function StateIcon({ state }: { state: State }) {
  const [Icon, color] = LOOKS[state];
  return (
    <span
      role="img"
      aria-label={stateName(state)}
      title={stateName(state)}
      className={clsx('shrink-0', color, state === 'running' && '[&_path]:fill-current')}
    >
      <Icon />
    </span>
  );
}

export function StateWord({ state }: { state: State }) {
  return <span className={clsx('shrink-0', stateColor(state))}>{stateName(state)}</span>;
}

/** Time spent working, which leaves out the first wait in the queue. */
export function Elapsed({ run }: { run: Run }) {
  const end = useEndOrNow(isLive(run.status) ? null : (run.endedAt ?? run.startedAt));
  return (
    run.launchedAt !== null && (
      <span className="shrink-0 text-dim tabular-nums">{formatDuration(end - run.launchedAt)}</span>
    )
  );
}
