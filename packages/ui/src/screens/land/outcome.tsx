import type { Landing, Rejection, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { ActionButton } from '../../components/button.tsx';
import { Finding } from '../../components/finding.tsx';
import { Section } from '../../components/layout.tsx';
import { Working } from '../../components/working.tsx';
import { describeRejection, nameCommand, nameSome } from '../../features/changes/actions.ts';
import { canRedo, RedoButton } from '../../features/changes/apply.tsx';
import { CheckOutput } from '../../features/changes/checks.tsx';
import { describeLanding, dismissLanding, stopLanding } from '../../features/changes/landings.ts';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { RunRequests } from '../../runs/request.tsx';
import { StateWord, stateOf } from '../../runs/status.tsx';
import { useBoardStore } from '../../state/board.ts';
import { LandNext } from './land-next.tsx';
import { t } from './messages.ts';
import { PatchRow, Position } from './patch-row.tsx';

const hasGoneOn = ({ status, endedAt }: Run, { startedAt }: Landing): boolean =>
  isLive(status) || (endedAt ?? 0) > startedAt;

function Status({ run, landing, rejection }: { run: Run; landing: Landing; rejection: Rejection | undefined }) {
  if (isLive(run.status)) return <StateWord state={stateOf(run)} />;
  if (hasGoneOn(run, landing)) return t('changedSince');
  if (rejection?.reason === 'conflict' && !landing.result)
    return <Finding isGood={false} text={t('unfit', { files: nameSome(rejection.files) })} />;
  if (rejection) return <Finding isGood={false} text={describeRejection(rejection)} />;
  if (!landing.result) return t(landing.progress?.checking.includes(run.id) ? 'inCheck' : 'waiting');
  return run.patch?.state === 'applied' ? <Finding isGood text={t('landed')} /> : t('takenOut');
}

/** A landing while it is under way, and what came of it. */
export function Outcome({ landing }: { landing: Landing }) {
  const { subject: project, ids, check, progress, result } = landing;
  const board = useBoardStore(({ runs }) => runs);
  const runs = ids.flatMap((id) => board.get(id) ?? []);
  const landed = runs.filter(({ id }) => result?.applied.includes(id));

  async function undoAll() {
    const stillApplied = landed.filter(({ patch }) => patch?.state === 'applied');
    for (const { id } of stillApplied.toReversed()) await call('patches.undo', { id }).finally(refreshQueries);
    await dismissLanding(landing);
  }

  return (
    <>
      <div className="card flex flex-col gap-2 p-3">
        <div className="flex min-h-7 items-center gap-2">
          <div className="min-w-0 flex-1">
            {result ? (
              <h2 className="font-semibold">{describeLanding(landing)}</h2>
            ) : (
              <Working text={describeLanding(landing)} />
            )}
            {check && landed.length > 0 && (
              <Finding
                isGood
                text={check.isProjects ? t('passed') : t('commandPassed', { command: nameCommand(check.command) })}
                title={check.command}
              />
            )}
          </div>
          {landed.length > 0 && <ActionButton action={undoAll}>{t('undoAll')}</ActionButton>}
          {!result && <ActionButton action={() => stopLanding(landing)}>{t('stop')}</ActionButton>}
          {result && (
            <ActionButton variant="primary" action={() => dismissLanding(landing)}>
              {t('done')}
            </ActionButton>
          )}
        </div>
        {!result && runs[0] && <RunRequests run={runs[0]} />}
        {!result && <CheckOutput text={progress?.output} />}
      </div>
      {result && <LandNext after={project} />}
      <Section title={t(result ? 'outcome' : 'order')}>
        <ol className="card divide-y">
          {runs.map((run, index) => {
            const rejection = (result ?? progress)?.rejected.find(({ id }) => id === run.id);
            return (
              <PatchRow
                key={run.id}
                run={run}
                lead={<Position index={index} />}
                status={<Status run={run} landing={landing} rejection={rejection} />}
                detail={<CheckOutput text={rejection?.output} />}
              >
                {result && !hasGoneOn(run, landing) && canRedo(run, rejection) && <RedoButton run={run} />}
              </PatchRow>
            );
          })}
        </ol>
      </Section>
    </>
  );
}
