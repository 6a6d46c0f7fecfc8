import type { Access, CallInput, RunnerKind, Thinking, WorkflowInput, WorkflowMeta } from '@zsw/core/contract';
import { type LimitName, typedLimits } from '../../runs/limit-fields.tsx';

export const MINUTE_MS = 60_000;

export type Across = 'engines' | 'models';

export type FieldName =
  | 'kind'
  | 'task'
  | 'cwd'
  | 'slug'
  | 'agent'
  | 'workflow'
  | 'path'
  | 'earlier'
  | 'reuse'
  | 'fork'
  | 'tryFirst'
  | 'agentMinutes'
  | 'args'
  | 'dryRun'
  | 'engine'
  | 'model'
  | 'thinking'
  | 'runner'
  | 'access'
  | 'worktree'
  | 'base'
  | 'minutes'
  | 'attempts'
  | Across
  | 'schema'
  | 'allowTools'
  | 'denyTools'
  | 'noTools'
  | 'conversation'
  | LimitName
  | `input ${string}`;

/** A field's text, or undefined if it was never touched. */
export type Draft = (name: FieldName) => string | undefined;

export interface Place {
  cwd: string;
  worktree: boolean;
}

/** `args` is JSON text, as the command line takes it. */
export type WorkflowRequest = CallInput<'workflows.start'> & { args?: string };

/** `schema` is text too. */
type AgentRequest = CallInput<'agents.start'> & { schema?: string };

export const inputField = (workflow: string, input: string): FieldName => `input ${workflow} ${input}`;

export const takesTask = ({ inputs }: WorkflowMeta): boolean => 'task' in inputs || Object.keys(inputs).length === 0;

/** Where words that follow a workflow's name go: its task, or else the input that it needs first. */
export function mainField(workflow: WorkflowMeta): FieldName {
  const inputs = Object.entries(workflow.inputs).filter(([, { type }]) => type === 'string' || type === 'list');
  const [name] = inputs.find(([, { required }]) => required) ?? inputs[0] ?? [];
  return takesTask(workflow) || !name ? 'task' : inputField(workflow.name, name);
}

export const otherInputs = ({ inputs }: WorkflowMeta) => Object.entries(inputs).filter(([name]) => name !== 'task');

const given = (text: string | undefined) => text?.trim() || undefined;

/** The choice in the list of workflows that stands for a path. No name begins with a space. */
export const BY_PATH = ' path';

export const workflowName = (draft: Draft): string =>
  given(draft(draft('workflow') === BY_PATH ? 'path' : 'workflow')) ?? '';

export const missingInputs = (draft: Draft, { name: workflow, inputs }: WorkflowMeta): string[] =>
  Object.entries(inputs)
    .filter(([, input]) => input.required && input.default === undefined && input.type !== 'boolean')
    .map(([name]) => name)
    .filter((name) => !given(draft(name === 'task' ? name : inputField(workflow, name))));

const numberIn = (text: string | undefined, unit = 1) => (text ? Number(text) * unit : undefined);

const lines = (text: string | undefined) =>
  given(text)
    ?.split('\n')
    .flatMap((line) => given(line) ?? []);

function common(draft: Draft, place: Place) {
  return {
    ...place,
    base: place.worktree ? given(draft('base')) : undefined,
    engine: given(draft('engine')),
    model: given(draft('model')),
    runner: given(draft('runner')) as RunnerKind | undefined,
    access: given(draft('access')) as Access | undefined,
    timeoutMs: numberIn(draft('minutes'), MINUTE_MS),
  };
}

export function agentRequest(draft: Draft, place: Place): AgentRequest {
  return {
    task: draft('task') ?? '',
    slug: given(draft('slug')),
    agent: given(draft('agent')),
    fork: given(draft('fork')),
    thinking: given(draft('thinking')) as Thinking | undefined,
    ...common(draft, place),
    // An engine's models are its own.
    ...(attemptsAcross(draft, 'engines').length > 0 && { model: undefined }),
    schema: given(draft('schema')),
    allowTools: draft('noTools') === 'true' ? [] : lines(draft('allowTools')),
    denyTools: lines(draft('denyTools')),
    conversation: draft('conversation') === 'true',
  };
}

export const attemptCount = (draft: Draft): number => (draft('kind') !== 'workflow' && Number(draft('attempts'))) || 1;

/** The attempts take these in turn. */
export function attemptsAcross(draft: Draft, of: Across): string[] {
  if (attemptCount(draft) < 2 || (of === 'models' && draft('engines'))) return [];
  return given(draft(of))?.split(',') ?? [];
}

function inputValue({ type }: WorkflowInput, text: string): unknown {
  if (type === 'list') return lines(text);
  if (type === 'boolean') return text === 'true';
  return type === 'number' ? Number(text) : text;
}

function argsText(draft: Draft, workflow: WorkflowMeta): string | undefined {
  if (Object.keys(workflow.inputs).length === 0) return given(draft('args'));
  const values = otherInputs(workflow).flatMap(([name, input]) => {
    // A switch that was never touched is off, which a required input has to say.
    const unset = input.type === 'boolean' && input.required && input.default === undefined ? 'false' : undefined;
    const text = given(draft(inputField(workflow.name, name))) ?? unset;
    return text ? [[name, inputValue(input, text)]] : [];
  });
  return values.length > 0 ? JSON.stringify(Object.fromEntries(values)) : undefined;
}

export function workflowRequest(draft: Draft, place: Place, workflow: WorkflowMeta): WorkflowRequest {
  return {
    workflow: workflowName(draft),
    task: takesTask(workflow) ? given(draft('task')) : undefined,
    args: argsText(draft, workflow),
    ...common(draft, place),
    limits: { ...typedLimits(draft), tryFirst: numberIn(draft('tryFirst')) },
    agentTimeoutMs: numberIn(draft('agentMinutes'), MINUTE_MS),
    from: draft('reuse') === 'true' ? draft('earlier') : undefined,
    dryRun: draft('dryRun') === 'true',
  };
}
