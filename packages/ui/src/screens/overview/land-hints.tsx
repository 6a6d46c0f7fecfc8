import type { Collisions, Run } from '@zsw/core/contract';
import { GitMerge } from 'lucide-react';
import { Button } from '../../components/button.tsx';
import { planLanding, useCollisions } from '../../features/changes/landing-plan.ts';
import { joinFacts, lastSegment } from '../../i18n/format.ts';
import { t } from './messages.ts';

/** Each pair of patches may cost a merge, so with more than this the collisions wait until Land is opened. */
const MAX_FORECAST = 30;

function describeCollisions({ pairs, withCheckout }: Collisions): string {
  const troubles = joinFacts(
    pairs.length > 0 && t('pairs', { count: pairs.length }),
    withCheckout.length > 0 && t('stale', { count: withCheckout.length }),
  );
  return troubles || t('noCollisions');
}

/** A line for each project that has several patches waiting. */
export function LandHints({ toReview }: { toReview: Run[] }) {
  const byProject = Map.groupBy(toReview, ({ project }) => project);
  return [...byProject].map(
    ([project, runs]) => runs.length > 1 && <Hint key={project} project={project} runs={runs} />,
  );
}

function Hint({ project, runs }: { project: string; runs: Run[] }) {
  const collisions = useCollisions(project, runs.length <= MAX_FORECAST ? runs : []).data;
  const note = collisions && describeCollisions(collisions);
  return (
    <div className="flex items-center gap-2 rounded-lg border border-dashed px-3 py-2">
      <GitMerge className="text-dim" />
      <p className="flex-1 text-dim">
        {joinFacts(t('pending', { count: runs.length, project: lastSegment(project) }), note)}
      </p>
      <Button onClick={() => planLanding(project, 'all')}>{t('together')}</Button>
    </div>
  );
}
