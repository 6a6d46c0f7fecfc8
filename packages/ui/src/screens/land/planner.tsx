import type { Collisions, Landing, Run } from '@zsw/core/contract';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { Button } from '../../components/button.tsx';
import { Checkbox } from '../../components/checkbox.tsx';
import { Finding } from '../../components/finding.tsx';
import { Section } from '../../components/layout.tsx';
import { FailureNote } from '../../components/states.tsx';
import { useKeys } from '../../components/use-keys.ts';
import { landsInPart, saveChoices } from '../../features/changes/accepted.ts';
import { describeRejection, nameSome } from '../../features/changes/actions.ts';
import { canRedo, RedoButton, usePreview } from '../../features/changes/apply.tsx';
import { BrokenCheckNote, CheckInput, CheckOutput, useCheckCommand } from '../../features/changes/checks.tsx';
import { useCollisions, usePlan } from '../../features/changes/landing-plan.ts';
import { brokenCheckOf, startLanding } from '../../features/changes/landings.ts';
import { ProjectFailure } from '../../features/trust/trust.tsx';
import { useSubmission } from '../../host/use-submission.ts';
import { t } from './messages.ts';
import { PatchRow, Position } from './patch-row.tsx';

const rejectionOf = ({ id }: Run, collisions: Collisions | undefined) =>
  collisions?.withCheckout.find((rejection) => rejection.id === id);

function Forecast({ run, chosen, collisions }: { run: Run; chosen: Run[]; collisions: Collisions }) {
  const rejection = rejectionOf(run, collisions);
  if (rejection) return <Finding isGood={false} text={describeRejection(rejection)} />;
  const position = chosen.indexOf(run);
  if (position < 0) return null;

  const pairs = collisions.pairs.filter(({ ids }) => ids.includes(run.id));
  const filesSharedWith = (other: Run) =>
    (other !== run && pairs.find(({ ids }) => ids.includes(other.id))?.files) || [];
  const collides = (other: Run) => filesSharedWith(other).length > 0;
  const ahead = chosen.slice(0, position).filter(collides);
  const rivals = ahead.length > 0 ? ahead : chosen.filter(collides);
  if (rivals.length === 0) return <Finding isGood text={t('fits')} />;
  const text = t(ahead.length > 0 ? 'collidesBehind' : 'collidesAhead', {
    names: nameSome(rivals.map(({ slug }) => slug)),
    files: nameSome([...new Set(rivals.flatMap(filesSharedWith))]),
  });
  return <Finding isGood={false} text={text} />;
}

interface PlannerProps {
  project: string;
  pending: [Run, ...Run[]];
  /** The last try, if it came to nothing. */
  last: Landing | undefined;
}

export function Planner({ project, pending, last }: PlannerProps) {
  const { runs, chosen, toggle, move } = usePlan(project, pending);
  // A forecast is of whole patches.
  const collisions = useCollisions(
    project,
    pending.filter((run) => !landsInPart(run)),
  );
  const preview = usePreview(pending[0]);
  const check = useCheckCommand(project, preview.data);
  // Until the preview is in, a blank field may hide the project's own check.
  const isReady = chosen.length > 0 && Boolean(preview.data ?? preview.failure);
  const { submit: start, failure: refusal } = useSubmission(async () => {
    if (!isReady) return;
    await saveChoices(chosen);
    await startLanding({ ids: chosen.map(({ id }) => id), check: check.command });
  });
  const failure = refusal ?? last?.failure;
  useKeys({ 'Mod+enter': start });

  return (
    <>
      <Section title={t('order')}>
        <FailureNote failure={collisions.failure} />
        <ol className="card divide-y">
          {runs.map((run, index) => (
            <PatchRow
              key={run.id}
              run={run}
              lead={
                <>
                  <Checkbox
                    label={t('include', { name: run.slug })}
                    state={chosen.includes(run)}
                    onToggle={() => toggle(run)}
                  />
                  <Position index={index} />
                </>
              }
              status={
                landsInPart(run)
                  ? t('inPart')
                  : collisions.data && <Forecast run={run} chosen={chosen} collisions={collisions.data} />
              }
            >
              {canRedo(run, rejectionOf(run, collisions.data)) && <RedoButton run={run} />}
              <Button
                variant="quiet"
                icon={ArrowUp}
                label={t('earlier', { name: run.slug })}
                disabled={index === 0}
                onClick={() => move(run, index - 1)}
              />
              <Button
                variant="quiet"
                icon={ArrowDown}
                label={t('later', { name: run.slug })}
                disabled={index === runs.length - 1}
                onClick={() => move(run, index + 1)}
              />
            </PatchRow>
          ))}
        </ol>
      </Section>
      <div className="sticky bottom-0 -my-5 flex flex-col gap-2 bg-canvas py-5">
        <Section title={t('check')}>
          <form className="flex gap-2" onSubmit={start}>
            <CheckInput check={check} />
            <Button variant="primary" className="h-8" disabled={!isReady} type="submit">
              {t(check.command ? 'checkAndLand' : 'land', { count: chosen.length })}
            </Button>
          </form>
          <p className="text-dim text-xs/4.5">{t('checkHint')}</p>
        </Section>
        <BrokenCheckNote landing={last} />
        <CheckOutput text={brokenCheckOf(last)?.output} />
        {failure && <ProjectFailure failure={failure} cwd={project} />}
      </div>
    </>
  );
}
