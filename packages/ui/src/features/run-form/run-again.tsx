import type { AgentRun, CallInput, Run } from '@zsw/core/contract';
import { RotateCcw } from 'lucide-react';
import { ActionButton } from '../../components/button.tsx';
import { call } from '../../host/bridge.ts';
import { replaceForm } from './draft.ts';
import { t } from './messages.ts';
import { BY_PATH, type FieldName, inputField, MINUTE_MS } from './request.ts';

type Fields = Partial<Record<FieldName, unknown>>;

const minutesOf = (milliseconds?: number | null) => milliseconds && Math.ceil(milliseconds / MINUTE_MS);

async function agentFields(run: AgentRun): Promise<Fields> {
  const { id, slug, agent, thinking, runnerKind, timeoutMs, conversation } = run;
  const { task, schema, tools, base } = await call('runs.get', { id });
  const limits = { allowTools: tools?.allow, noTools: tools?.allow?.length === 0, denyTools: tools?.deny, schema };
  return {
    task,
    slug,
    agent,
    thinking,
    runner: runnerKind,
    minutes: minutesOf(timeoutMs),
    conversation,
    base: base?.ref,
    ...limits,
  };
}

async function workflowFields(request: CallInput<'workflows.start'>): Promise<Fields> {
  const { cwd, workflow, task, args, runner, worktree, base, limits, timeoutMs, agentTimeoutMs } = request;
  const listed = (await call('library.workflows', { cwd })).find(({ name, file }) => [name, file].includes(workflow));
  // One that is gone or broken still fills the form, which then says so.
  const listing = listed ?? (await call('library.workflow', { cwd, workflow }).catch(() => undefined));
  const name = listing?.name ?? workflow;
  const inputs = Object.keys(listing?.inputs ?? {}).map((input) => [inputField(name, input), Object(args)[input]]);
  return {
    kind: 'workflow',
    cwd,
    ...(listed ? { workflow: name } : { workflow: BY_PATH, path: workflow }),
    task: task ?? Object(args).task,
    args: JSON.stringify(args),
    ...Object.fromEntries(inputs),
    runner,
    // As it was asked for, since a dry run never has one.
    worktree: worktree || Boolean(base),
    base,
    minutes: minutesOf(timeoutMs),
    agentMinutes: minutesOf(agentTimeoutMs),
    ...limits,
  };
}

const asText = (value: unknown): string =>
  [value]
    .flat()
    .map((item) => (typeof item === 'string' ? item : JSON.stringify(item)))
    .join('\n');

/** Nothing is spent before the user has seen what would start. */
const fillForm = (fields: Fields): void =>
  replaceForm(
    Object.entries(fields).flatMap(([name, value]) =>
      value === null || value === undefined ? [] : [[name, asText(value)]],
    ),
  );

export const openWorkflowForm = async (request: CallInput<'workflows.start'>): Promise<void> =>
  fillForm(await workflowFields(request));

const commonFields = ({ kind, cwd, engine, model, access, isolated }: Run): Fields => ({
  kind,
  cwd,
  engine,
  model,
  access,
  worktree: isolated,
});

async function runAgain(run: Run): Promise<void> {
  if (run.kind === 'agent') return fillForm({ ...commonFields(run), ...(await agentFields(run)) });
  const { request } = await call('workflows.script', { id: run.id });
  fillForm({ ...commonFields(run), ...(await workflowFields(request)), earlier: run.dryRun ? null : run.id });
}

export const openForkForm = (run: Run): void => fillForm({ ...commonFields(run), fork: run.id });

export function RunAgainButton({ run, isWorded }: { run: Run; isWorded?: boolean }) {
  const look = isWorded ? { children: t('runAgain') } : ({ variant: 'quiet', label: t('runAgain') } as const);
  return <ActionButton icon={RotateCcw} {...look} action={() => runAgain(run)} />;
}
