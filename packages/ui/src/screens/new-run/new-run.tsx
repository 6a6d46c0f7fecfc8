import type { KeyboardEvent } from 'react';
import { Button, CopyButton } from '../../components/button.tsx';
import { isEnter, Segmented, TextArea, TextField } from '../../components/fields.tsx';
import { Page, PageHeader, Section } from '../../components/layout.tsx';
import { Shortcut } from '../../components/shortcut.tsx';
import { Note } from '../../components/states.tsx';
import { NoModelNote } from '../../features/first-run/first-run.tsx';
import { clearForm, useForm } from '../../features/run-form/draft.ts';
import { workflowRequest } from '../../features/run-form/request.ts';
import { ProjectFailure } from '../../features/trust/trust.tsx';
import { useQuery } from '../../host/use-query.ts';
import { useSubmission } from '../../host/use-submission.ts';
import { LimitFields } from '../../runs/limit-fields.tsx';
import { t as tRuns } from '../../runs/messages.ts';
import { openComparison, openRun } from '../../state/route.ts';
import { setDirectory, useHasNoModel, useIsSample, useWorkspace } from '../../state/workspace.ts';
import { agentCommand, workflowCommand } from './command-line.ts';
import { t } from './messages.ts';
import { OriginNote } from './origin-note.tsx';
import { PlaceFields } from './place-fields.tsx';
import { RunOptions } from './run-options.tsx';
import { RunPlan } from './run-plan.tsx';
import { startRun, wantsWorktree } from './start.ts';
import { useWorkflowChoice } from './workflow-choice.ts';
import { WorkflowFields } from './workflow-fields.tsx';

/** A plain Enter in a field starts nothing, since a run costs money. */
function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>): void {
  if (!isEnter(event)) return;
  const isShortcut = event.metaKey || event.ctrlKey;
  if (isShortcut || event.target instanceof HTMLInputElement) event.preventDefault();
  if (isShortcut) event.currentTarget.requestSubmit();
}

export default function NewRun() {
  const form = useForm();
  const { draft, field } = form;
  const isWorkflow = draft('kind') === 'workflow';
  const currentDirectory = useWorkspace(({ directory }) => directory);
  const typedDirectory = draft('cwd') ?? currentDirectory ?? '';
  const cwd = typedDirectory.trim();

  const project = useQuery('projects.inspect', cwd ? { cwd } : null).data;
  // The lists stay those of the current project until what is typed is a directory.
  const libraryDirectory = project ? cwd : currentDirectory;
  const choice = useWorkflowChoice(draft, libraryDirectory);
  const workflow = choice.chosen.data;
  const settings = useQuery('settings.get', {}).data?.settings;
  const isSample = useIsSample(project?.root);
  const hasNoModel = useHasNoModel();

  const place = { cwd, worktree: wantsWorktree(draft, project?.isRepository ?? true) };
  const command = isWorkflow
    ? workflow && workflowCommand(workflowRequest(draft, place, workflow))
    : agentCommand(draft, place);

  const { submit, isPending, failure } = useSubmission(async () => {
    const run = await startRun(draft, cwd, workflow);
    clearForm();
    setDirectory(cwd);
    if (run.kind === 'agent' && run.attemptGroup) openComparison(run.attemptGroup);
    else openRun(run);
  });

  return (
    <form
      aria-label={t('title')}
      onSubmit={submit}
      onKeyDown={submitOnShortcut}
      className="flex min-h-0 flex-1 flex-col"
    >
      <PageHeader title={t('title')} />
      <Page narrow>
        {isSample ? (
          <Note level="warning" title={tRuns('scriptedHint')} />
        ) : (
          hasNoModel && !draft('engine') && <NoModelNote />
        )}
        <Segmented
          label={t('kind')}
          options={[
            ['agent', t('agent')],
            ['workflow', t('workflow')],
          ]}
          {...field('kind')}
          value={isWorkflow ? 'workflow' : 'agent'}
        />
        {isWorkflow ? (
          <WorkflowFields form={form} choice={choice} />
        ) : (
          <TextArea autoFocus label={t('task')} placeholder={t('taskPlaceholder')} rows={5} {...field('task')} />
        )}
        <OriginNote form={form} />
        {workflow && libraryDirectory && <RunPlan cwd={libraryDirectory} draft={draft} workflow={workflow} />}
        <PlaceFields form={form} directory={typedDirectory} project={project} worktree={place.worktree} />
        <RunOptions form={form} cwd={libraryDirectory} isSample={isSample} defaultAccess={settings?.access} />
        {isWorkflow && (
          <Section title={t('budget')}>
            <LimitFields field={field} defaults={settings?.workflow} />
            <TextField
              label={t('tryFirst')}
              hint={t('tryFirstHint')}
              type="number"
              min={1}
              placeholder={t('tryAll')}
              className="[&_input]:w-44"
              {...field('tryFirst')}
            />
          </Section>
        )}
        {command && (
          <Section title={t('commandLine')}>
            <div className="card flex gap-2 p-1.5 pl-3">
              <code className="mono verbatim max-h-28 flex-1 overflow-y-auto py-1 text-dim">{command}</code>
              <CopyButton text={command} />
            </div>
          </Section>
        )}
      </Page>
      <div className="gutters shrink-0 overflow-hidden border-t">
        <div className="mx-auto flex max-w-3xl items-end gap-4 px-5 py-3">
          <div className="min-w-0 flex-1">{failure && <ProjectFailure failure={failure} cwd={cwd} />}</div>
          <Button type="submit" variant="primary" aria-busy={isPending} className="h-8 gap-3 px-3.5">
            {t('start')} <Shortcut keys="Mod+↵" />
          </Button>
        </div>
      </div>
    </form>
  );
}
