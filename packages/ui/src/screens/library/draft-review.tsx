import type { Destination, Run, WorkflowDraft } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { CircleAlert, PencilRuler } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { CodeView, FileBar } from '../../components/code.tsx';
import { TextField } from '../../components/fields.tsx';
import { Empty, FailureNote, Note } from '../../components/states.tsx';
import { openWorkflowForm } from '../../features/run-form/run-again.tsx';
import { call } from '../../host/bridge.ts';
import { useQuery } from '../../host/use-query.ts';
import { useSubmission } from '../../host/use-submission.ts';
import { useTopic } from '../../host/use-topic.ts';
import { joinFacts } from '../../i18n/format.ts';
import { describeFailure } from '../../i18n/host-wording.ts';
import { RunControls } from '../../runs/controls.tsx';
import { RunRequests } from '../../runs/request.tsx';
import { useDraft } from '../../state/preferences.ts';
import { openRun } from '../../state/route.ts';
import { reduceRuns } from '../../state/run-set.ts';
import { toast } from '../../state/toasts.ts';
import { DestinationField } from './destination.tsx';
import { t } from './messages.ts';
import { showWorkflow } from './selection.ts';

interface DraftReviewProps {
  id: string;
  /** Takes another draft's id, or '' for none. */
  onSwitch(id: string): void;
  onSaved(): void;
}

export function DraftReview(props: DraftReviewProps) {
  const run = useTopic('run', props.id, reduceRuns).data?.runs.get(props.id);
  // Each answer starts afresh, so that Save is never offered beside the script before it.
  return <Review key={run?.endedAt} run={run} {...props} />;
}

function Review({ id, run, onSwitch, onSaved }: DraftReviewProps & { run: Run | undefined }) {
  const isWorking = run !== undefined && isLive(run.status);
  const { data: draft, failure } = useQuery('authoring.review', { id });

  function putAside() {
    onSwitch('');
    toast(t('putAside'), { label: t('undo'), run: () => onSwitch(id) });
  }
  async function save(to: Destination) {
    const { name } = await call('authoring.save', { id, to });
    onSwitch('');
    onSaved();
    showWorkflow(name);
  }
  const startOver = <Button onClick={putAside}>{t('startOver')}</Button>;

  if (draft && !isWorking) {
    return (
      <Written draft={draft} onSave={save}>
        {startOver}
      </Written>
    );
  }
  const state =
    failure && !isWorking
      ? { icon: CircleAlert, ...describeFailure(failure) }
      : { icon: PencilRuler, title: t(isWorking ? 'writing' : 'checking'), hint: t('writingHint') };
  return (
    <>
      <div className="flex flex-col gap-2 px-5 pt-3">{run && <RunRequests run={run} />}</div>
      <Empty {...state}>
        {run && <Button onClick={() => openRun(run)}>{t('watch')}</Button>}
        {run && <RunControls run={run} />}
        {failure && !isWorking && startOver}
      </Empty>
    </>
  );
}

interface WrittenProps {
  draft: WorkflowDraft;
  onSave(to: Destination): Promise<void>;
  children: ReactNode;
}

function Written({ draft, onSave, children }: WrittenProps) {
  const { id, cwd, name, file, text, exampleArgs, faults, warnings, dryRun } = draft;
  const [to, setTo] = useState<Destination>('project');
  const isSound = faults.length === 0;
  return (
    <>
      <div className="flex max-h-2/5 shrink-0 flex-col gap-2 overflow-y-auto border-b px-5 py-3">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="flex-1 truncate font-semibold text-[15px]">{name ?? t('draft')}</h2>
          {children}
          <ActionButton disabled={!isSound} action={() => openWorkflowForm({ cwd, workflow: file, args: exampleArgs })}>
            {t('use')}
          </ActionButton>
          <DestinationField value={to} onChange={setTo} />
          <ActionButton variant="primary" disabled={!isSound} action={() => onSave(to)}>
            {t('save')}
          </ActionButton>
        </div>
        {isSound && dryRun && (
          <Note
            level="info"
            title={t('passes', { count: dryRun.agents })}
            hint={joinFacts(...dryRun.phases.map(({ title, total }) => `${title} ×${total}`))}
          />
        )}
        {faults.map((fault) => (
          <Note key={fault} level="error" title={fault} />
        ))}
        {warnings.map((warning) => (
          <Note key={warning} level="warning" title={warning} />
        ))}
      </div>
      <FileBar name={file} copies={text} />
      <CodeView path={file} text={text} />
      <Revision id={id} />
    </>
  );
}

function Revision({ id }: { id: string }) {
  const [change, setChange] = useDraft(`revision ${id}`);
  const { submit, isPending, failure } = useSubmission(async () => {
    await call('authoring.revise', { id, change });
    setChange('');
  });
  return (
    <form onSubmit={submit} className="flex shrink-0 flex-col gap-2 border-t px-5 py-3">
      <FailureNote failure={failure} />
      <TextField required label={t('change')} value={change} onChange={setChange}>
        <Button type="submit" aria-busy={isPending} className="h-8">
          {t('revise')}
        </Button>
      </TextField>
    </form>
  );
}
