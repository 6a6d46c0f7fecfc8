import type { ApplyPreview, PatchSummary, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import clsx from 'clsx';
import { Check, TriangleAlert } from 'lucide-react';
import { LineCounts } from '../../components/badge.tsx';
import { ActionButton, type ButtonProps } from '../../components/button.tsx';
import { type Loading, useQuery } from '../../host/use-query.ts';
import { applyPatch, describeRejection } from './actions.ts';
import { t } from './messages.ts';

type Preview = Loading<ApplyPreview>;

export function usePreview({ id, patch, status, endedAt }: Run): Preview {
  return useQuery('patches.preview', patch && !isLive(status) ? { id } : null, `${endedAt} ${patch?.state}`);
}

export function PatchSize({ files, added, removed }: Pick<PatchSummary, 'files' | 'added' | 'removed'>) {
  return (
    <span className="flex shrink-0 gap-2 text-dim">
      {t('files', { count: files })}
      <LineCounts added={added} removed={removed} />
    </span>
  );
}

export function Finding({ isGood, text }: { isGood: boolean; text: string }) {
  const Icon = isGood ? Check : TriangleAlert;
  return (
    <span className={clsx('wrap-anywhere flex gap-1', isGood ? 'text-good' : 'text-attention')}>
      <Icon className="mt-[3px]" />
      {text}
    </span>
  );
}

/** Whether a patch applies to the checkout as it is now. */
export function Verdict({ preview: { data, failure } }: { preview: Preview }) {
  if (failure) return <Finding isGood={false} text={`${failure.message} ${failure.remedy}`} />;
  if (!data) return null;
  const { rejection, uncommitted, check } = data;
  if (rejection) return <Finding isGood={false} text={describeRejection(rejection)} />;
  return (
    <>
      {check && <Finding isGood={check.passed} text={t(check.passed ? 'checksPass' : 'check-failed')} />}
      <Finding isGood text={uncommitted > 0 ? t('appliesOver', { count: uncommitted }) : t('appliesCleanly')} />
    </>
  );
}

export function ApplyButton({
  run,
  preview,
  version,
  ...props
}: ButtonProps & { run: Run; preview: Preview; version?: string }) {
  return (
    <ActionButton disabled={Boolean(preview.data?.rejection)} action={() => applyPatch(run, version)} {...props}>
      {t('apply')}
    </ActionButton>
  );
}
