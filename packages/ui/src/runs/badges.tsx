import type { Run } from '@zsw/core/contract';
import { Badge } from '../components/badge.tsx';
import { useIsSample } from '../state/workspace.ts';
import { t } from './messages.ts';

export function ScriptedBadge({ project }: { project: string }) {
  return (
    useIsSample(project) && (
      <Badge tone="attention" title={t('scriptedHint')}>
        {t('scripted')}
      </Badge>
    )
  );
}

export function KindBadge({ run }: { run: Run }) {
  return <Badge>{run.kind === 'workflow' ? t(run.dryRun ? 'dryRun' : 'workflow') : run.engine}</Badge>;
}

export function fateOfPatch({ patch }: Run): string | null {
  if (patch?.state === 'branched') return t('patch-branched', { branch: patch.branch ?? '' });
  if (patch?.partlyApplied) return t('patch-partly-applied');
  return patch?.state === 'applied' || patch?.state === 'discarded' ? t(`patch-${patch.state}`) : null;
}

export function FateBadge({ run }: { run: Run }) {
  const fate = fateOfPatch(run);
  return fate && <Badge tone={run.patch?.state === 'applied' ? 'good' : 'dim'}>{fate}</Badge>;
}
