import type { Landing, Rejection, Run } from '@zsw/core/contract';
import { isInCheckout, isLive } from '@zsw/core/contract/status';
import { ActionButton } from '../../components/button.tsx';
import { Finding } from '../../components/finding.tsx';
import { Section } from '../../components/layout.tsx';
import { Working } from '../../components/working.tsx';
import { describeRejection, describeSpared, nameCommand, nameSome, undoEntry } from '../../features/changes/actions.ts';
import { canRedo, RedoButton } from '../../features/changes/apply.tsx';
import { CheckOutput } from '../../features/changes/checks.tsx';
import { describeLanding, dismissLanding, stopLanding } from '../../features/changes/landings.ts';
import { useCheckoutRevision } from '../../features/changes/use-checkout-revision.ts';
import { useQuery } from '../../host/use-query.ts';
import { joinFacts } from '../../i18n/format.ts';
import { RunRequests } from '../../runs/request.tsx';
import { StateWord, stateOf } from '../../runs/status.tsx';
import { useBoardStore } from '../../state/board.ts';
import { LandNext } from './land-next.tsx';
import { t } from './messages.ts';
import { PatchRow, Position } from './patch-row.tsx';

const hasGoneOn = ({ status, endedAt }: Run, { startedAt }: Landing): boolean =>
  isLive(status) || (endedAt ?? 0) > startedAt;

interface StatusProps {
  run: Run;
  landing: Landing;
  rejection: Rejection | undefined;
  isUndone: boolean;
}

function Status({ run, landing, rejection, isUndone }: StatusProps) {
  if (isLive(run.status)) return <StateWord state={stateOf(run)} />;
  if (hasGoneOn(run, landing)) return t('changedSince');
  if (rejection?.reason === 'conflict' && !landing.result)
    return <Finding isGood={false} text={t('unfit', { files: nameSome(rejection.files) })} />;
  if (rejection) return <Finding isGood={false} text={describeRejection(rejection)} />;
  if (!landing.result) return t(landing.progress?.checking.includes(run.id) ? 'inCheck' : 'waiting');
  const spared = landing.result.leftOut?.find(({ id }) => id === run.id);
  if (isUndone || !isInCheckout(run.patch)) return spared && !isUndone ? describeSpared(spared.files) : t('takenOut');
  if (spared) return <Finding isGood={false} text={joinFacts(t('landedInPart'), describeSpared(spared.files))} />;
  return <Finding isGood text={t(run.patch?.state === 'applied' ? 'landed' : 'landedInPart')} />;
}

/** A landing while it is under way, and what came of it. */
export function Outcome({ landing }: { landing: Landing }) {
  const { subject: project, ids, check, progress, result } = landing;
  const onBoard = useBoardStore(({ runs }) => runs);
  // The board is up to date, but it leaves out old runs that need nothing.
  const stored = useQuery('landings.runs', { subject: project }, landing.landingId).data;
  const runs = ids.flatMap((id) => onBoard.get(id) ?? stored?.find((run) => run.id === id) ?? []);
  const entry = result?.entry;
  const ledger = useQuery('patches.ledger', entry ? { entry } : null, useCheckoutRevision(project));
  const isUndone = Boolean(ledger.data?.[0]?.undone);
  const isIn = entry !== undefined && !isUndone;

  async function undoAll(entry: number) {
    await undoEntry(entry);
    await dismissLanding(landing);
  }

  return (
    <>
      <div className="card flex flex-col gap-2 p-3">
        <div className="flex min-h-7 items-center gap-2">
          <div className="min-w-0 flex-1">
            {result ? (
              <h2 className="font-semibold">{joinFacts(describeLanding(landing), isUndone && t('takenOut'))}</h2>
            ) : (
              <Working text={describeLanding(landing)} />
            )}
            {check && isIn && (
              <Finding
                isGood
                text={check.isProjects ? t('passed') : t('commandPassed', { command: nameCommand(check.command) })}
                title={check.command}
              />
            )}
          </div>
          {isIn && <ActionButton action={() => undoAll(entry)}>{t('undoAll')}</ActionButton>}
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
                status={<Status run={run} landing={landing} rejection={rejection} isUndone={isUndone} />}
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
