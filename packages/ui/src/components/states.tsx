import type { Failure } from '@zsw/core/contract';
import clsx from 'clsx';
import { CircleAlert, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Loading, refreshQueries } from '../host/use-query.ts';
import { describeFailure } from '../i18n/host-wording.ts';
import { Button } from './button.tsx';
import { t } from './messages.ts';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  hint?: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1 p-8 text-center">
      <span className="card mb-2 p-2.5 text-dim">
        <Icon className="size-5!" />
      </span>
      <p className="verbatim font-semibold">{title}</p>
      {hint && <p className="verbatim text-dim">{hint}</p>}
      {children && <div className="mt-3 flex gap-2">{children}</div>}
    </div>
  );
}

/** Fades in late, so that a quick answer shows no flash. */
export function Spinner() {
  return (
    <p
      role="status"
      className="m-auto flex items-center gap-2 p-8 text-dim transition-opacity delay-200 starting:opacity-0"
    >
      <LoaderCircle className="motion-safe:animate-spin" />
      {t('loading')}
    </p>
  );
}

export function Failed({ failure, retry }: { failure: Failure; retry?(): void }) {
  return (
    <Empty icon={CircleAlert} {...describeFailure(failure)}>
      {retry && <Button onClick={retry}>{t('tryAgain')}</Button>}
    </Empty>
  );
}

export function Loaded<Data>({ from, children }: { from: Loading<Data>; children(data: Data): ReactNode }) {
  if (from.failure) return <Failed failure={from.failure} retry={refreshQueries} />;
  return from.data === undefined ? <Spinner /> : children(from.data);
}

const LEVELS = {
  info: { icon: Info, box: 'bg-panel', color: 'text-dim' },
  warning: { icon: TriangleAlert, box: 'border-attention/30 bg-attention/8', color: 'text-attention' },
  error: { icon: CircleAlert, box: 'border-bad/30 bg-bad/8', color: 'text-bad' },
};

interface NoteProps {
  level: keyof typeof LEVELS;
  title: string;
  hint?: string;
  children?: ReactNode;
}

export function Note({ level, title, hint, children }: NoteProps) {
  const { icon: Icon, box, color } = LEVELS[level];
  return (
    <div
      role={level === 'error' ? 'alert' : 'note'}
      className={clsx('flex flex-wrap items-center justify-end gap-2.5 rounded-lg border px-3 py-2', box)}
    >
      <Icon className={clsx('mt-[3px] self-start', color, children && !hint && 'mt-[7px]')} />
      <div className="verbatim max-h-40 min-w-0 flex-1 basis-40 overflow-y-auto">
        <p>{title}</p>
        {hint && <p className="text-dim">{hint}</p>}
      </div>
      {children}
    </div>
  );
}

export function FailureNote({ failure }: { failure: Failure | null | undefined }) {
  return failure && <Note level="error" {...describeFailure(failure)} />;
}
