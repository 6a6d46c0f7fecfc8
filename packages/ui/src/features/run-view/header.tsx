import type { Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { PathActions } from '../../components/path.tsx';
import { Note } from '../../components/states.tsx';
import { formatUsage, formatWhen } from '../../i18n/format.ts';
import { hostWords } from '../../i18n/host-wording.ts';
import { KindBadge, ScriptedBadge } from '../../runs/badges.tsx';
import { placeOfWork } from '../../runs/places.ts';
import { RunRequests } from '../../runs/request.tsx';
import { Elapsed, StateIcon, StateWord, stateOf } from '../../runs/status.tsx';
import { PreviewButton } from '../preview/preview.tsx';
import { RunAgainButton } from '../run-form/run-again.tsx';
import { ProjectFailure } from '../trust/trust.tsx';
import { t } from './messages.ts';
import { RateLimitNote } from './rate-limit.tsx';
import { RunMenu } from './run-menu.tsx';

interface RunHeaderProps {
  run: Run;
  summary?: string;
  /** Its controls. */
  children: ReactNode;
}

/** A run's name and state, and under them whatever about it needs the user. */
export function RunHeader({ run, summary = formatUsage(run.usage), children }: RunHeaderProps) {
  const state = stateOf(run);
  const isNested = run.parentId !== null;
  const Heading = isNested ? 'h2' : 'h1';
  return (
    <header className="shrink-0">
      <div className={clsx('flex items-center gap-2.5 px-5', isNested ? 'h-12' : 'h-13 border-b')}>
        <StateIcon state={state} />
        <Heading className={clsx('truncate font-semibold', !isNested && 'text-[15px]')}>{run.slug}</Heading>
        <KindBadge run={run} />
        {!isNested && <ScriptedBadge project={run.project} />}
        <StateWord state={state} />
        <Elapsed run={run} />
        <p title={isNested ? undefined : summary} className="flex-1 truncate text-dim">
          {!isNested && summary}
        </p>
        {!isNested && <PathActions path={() => placeOfWork(run.id)} />}
        {(!isNested || run.isolated) && <PreviewButton key={run.id} run={run} />}
        {!isNested && !isLive(run.status) && <RunAgainButton run={run} />}
        {children}
        {!isNested && <RunMenu run={run} />}
      </div>
      <div className="flex max-h-[40vh] flex-col gap-2 overflow-y-auto px-5 pt-3 pb-1 empty:hidden">
        {run.failure && <ProjectFailure failure={run.failure} cwd={run.cwd} />}
        {run.kind === 'agent' && state === 'running' && run.quietSince && (
          <Note level="warning" title={t('quiet', { time: formatWhen(run.quietSince) })} />
        )}
        <RateLimitNote run={run} />
        {run.kind === 'agent' && run.engineFallback && (
          <Note level="info" title={t('fallbackNote', { engine: run.engine })} hint={hostWords(run.engineFallback)} />
        )}
        <RunRequests run={run} />
      </div>
    </header>
  );
}
