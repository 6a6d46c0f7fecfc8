import type { ApplyPreview, CheckResult, PatchSummary, Rejection, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { LineCounts } from '../../components/badge.tsx';
import { ActionButton, type ButtonProps } from '../../components/button.tsx';
import { Finding } from '../../components/finding.tsx';
import { type Loading, useQuery } from '../../host/use-query.ts';
import { failureLine } from '../../i18n/host-wording.ts';
import { applyPatch, assertStillChecked, describeRejection, redoPatch } from './actions.ts';
import { t } from './messages.ts';
import { useCheckoutRevision } from './use-checkout-revision.ts';

type Preview = Loading<ApplyPreview>;

export function usePreview({ id, project, patch, status, endedAt }: Run): Preview {
  const revision = `${endedAt} ${patch?.state} ${useCheckoutRevision(project)}`;
  return useQuery('patches.preview', patch && !isLive(status) ? { id } : null, revision);
}

export function PatchSize({ files, added, removed }: Pick<PatchSummary, 'files' | 'added' | 'removed'>) {
  return (
    <span className="flex shrink-0 gap-2 text-dim">
      {t('files', { count: files })}
      <LineCounts added={added} removed={removed} />
    </span>
  );
}

export function CheckFinding({ check }: { check: CheckResult }) {
  return <Finding isGood={check.passed} text={t(check.passed ? 'checksPass' : 'check-failed')} title={check.command} />;
}

/** Whether a patch applies to the checkout as it is now. A check of the whole says nothing of a part. */
export function Verdict({ preview: { data, failure }, hidesCheck }: { preview: Preview; hidesCheck?: boolean }) {
  if (failure) return <Finding isGood={false} text={failureLine(failure)} />;
  if (!data) return null;
  const { rejection, uncommitted, check } = data;
  if (rejection)
    return <Finding isGood={false} text={describeRejection(rejection)} title={rejection.files.join('\n')} />;
  return (
    <>
      {check && !hidesCheck && <CheckFinding check={check} />}
      <Finding isGood text={uncommitted > 0 ? t('appliesOver', { count: uncommitted }) : t('appliesCleanly')} />
    </>
  );
}

export function ApplyButton({ run, preview, ...props }: ButtonProps & { run: Run; preview: Preview }) {
  async function apply() {
    await assertStillChecked(run, preview.data);
    await applyPatch(run);
  }
  return (
    <ActionButton disabled={Boolean(preview.data?.rejection)} action={apply} {...props}>
      {t('apply')}
    </ActionButton>
  );
}

export const canRedo = (run: Run, rejection: Rejection | null | undefined): boolean =>
  run.kind === 'agent' && rejection?.reason === 'conflict';

export function RedoButton({ run, ...props }: ButtonProps & { run: Run }) {
  return (
    <ActionButton action={() => redoPatch(run)} {...props}>
      {t('redo')}
    </ActionButton>
  );
}
