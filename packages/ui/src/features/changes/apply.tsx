import type { ApplyPreview, PatchSummary, Rejection, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { LineCounts } from '../../components/badge.tsx';
import { ActionButton, type ButtonProps } from '../../components/button.tsx';
import { Finding } from '../../components/finding.tsx';
import { type Loading, useQuery } from '../../host/use-query.ts';
import { failureLine } from '../../i18n/host-wording.ts';
import {
  applyPatch,
  assertStillChecked,
  describeRejection,
  describeSpared,
  nameCommand,
  redoPatch,
} from './actions.ts';
import { t } from './messages.ts';
import type { Ticks } from './ticks.ts';
import { useCheckoutRevision } from './use-checkout-revision.ts';

export type Preview = Loading<ApplyPreview>;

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

/** "Checks pass" is said of the project's own check alone. Any other command goes by its name. */
export function CheckFindings({ preview: { check, otherCheck, projectCheck } }: { preview: ApplyPreview }) {
  return (
    <>
      {check && (
        <Finding isGood={check.passed} text={t(check.passed ? 'checksPass' : 'check-failed')} title={check.command} />
      )}
      {otherCheck && (
        <Finding
          isGood={otherCheck.passed}
          text={t(otherCheck.passed ? 'commandPasses' : 'commandFails', { command: nameCommand(otherCheck.command) })}
          title={otherCheck.command}
        />
      )}
      {otherCheck && projectCheck && !check && (
        <span className="text-dim" title={projectCheck}>
          {t('projectCheckNotRun')}
        </span>
      )}
    </>
  );
}

interface VerdictProps {
  preview: Preview;
  hidesCheck?: boolean;
  ticks?: Ticks;
}

/** Whether a patch applies to the checkout as it is now. A check of the whole says nothing of a part. */
export function Verdict({ preview: { data, failure }, hidesCheck, ticks }: VerdictProps) {
  if (failure) return <Finding isGood={false} text={failureLine(failure)} />;
  if (!data) return null;
  const { rejection, uncommitted } = data;
  const leftOut = data.leftOut.filter((path) => ticks?.get(path) !== 'named');
  if (rejection)
    return <Finding isGood={false} text={describeRejection(rejection)} title={rejection.files.join('\n')} />;
  return (
    <>
      {!hidesCheck && <CheckFindings preview={data} />}
      <Finding isGood text={uncommitted > 0 ? t('appliesOver', { count: uncommitted }) : t('appliesCleanly')} />
      {leftOut.length > 0 && <Finding isGood={false} text={describeSpared(leftOut)} title={leftOut.join('\n')} />}
    </>
  );
}

export function ApplyButton({ run, preview, ...props }: ButtonProps & { run: Run; preview: Preview }) {
  async function apply() {
    await assertStillChecked(run, preview.data);
    await applyPatch(run, {});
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
