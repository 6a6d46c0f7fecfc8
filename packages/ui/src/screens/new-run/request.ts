import type { Access, CallInput, RunnerKind, Thinking, WorkflowInput, WorkflowMeta } from '@zsw/core/contract';
import { join } from 'shlex';
import { type LimitName, typedLimits } from '../../runs/limit-fields.tsx';

export type Across = 'engines' | 'models';

export type FieldName =
  | 'kind'
  | 'task'
  | 'cwd'
  | 'slug'
  | 'agent'
  | 'workflow'
  | 'args'
  | 'dryRun'
  | 'engine'
  | 'model'
  | 'thinking'
  | 'runner'
  | 'access'
  | 'worktree'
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
type WorkflowRequest = CallInput<'workflows.start'> & { args?: string };

/** `schema` is text too. */
type AgentRequest = CallInput<'agents.start'> & { schema?: string };

export const inputField = (workflow: string, input: string): FieldName => `input ${workflow} ${input}`;

export const takesTask = ({ inputs }: WorkflowMeta): boolean => 'task' in inputs || Object.keys(inputs).length === 0;

export const otherInputs = ({ inputs }: WorkflowMeta) => Object.entries(inputs).filter(([name]) => name !== 'task');

const given = (text: string | undefined) => text?.trim() || undefined;

const lines = (text: string | undefined) =>
  given(text)
    ?.split('\n')
    .flatMap((line) => given(line) ?? []);

function common(draft: Draft, place: Place) {
  const minutes = draft('minutes');
  return {
    ...place,
    engine: given(draft('engine')),
    model: given(draft('model')),
    runner: given(draft('runner')) as RunnerKind | undefined,
    access: given(draft('access')) as Access | undefined,
    timeoutMs: minutes ? Number(minutes) * 60_000 : undefined,
  };
}

export function agentRequest(draft: Draft, place: Place): AgentRequest {
  return {
    task: draft('task') ?? '',
    slug: given(draft('slug')),
    agent: given(draft('agent')),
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
    const text = given(draft(inputField(workflow.name, name)));
    return text ? [[name, inputValue(input, text)]] : [];
  });
  return values.length > 0 ? JSON.stringify(Object.fromEntries(values)) : undefined;
}

export function workflowRequest(draft: Draft, place: Place, workflow: WorkflowMeta): WorkflowRequest {
  return {
    workflow: workflow.name,
    task: takesTask(workflow) ? given(draft('task')) : undefined,
    args: argsText(draft, workflow),
    ...common(draft, place),
    limits: typedLimits(draft),
    dryRun: draft('dryRun') === 'true',
  };
}

function flags(options: object): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value === undefined || value === false) return [];
    return value === true ? [flag] : [flag, String(value)];
  });
}

export function agentCommand(draft: Draft, place: Place): string {
  const request = agentRequest(draft, place);
  const attempts = attemptCount(draft);
  const engine = attemptsAcross(draft, 'engines').join(',') || request.engine;
  const model = attemptsAcross(draft, 'models').join(',') || request.model;
  const tries = attempts > 1 && { attempts, engine, model };
  return join(['zsw', 'start', ...flags({ ...request, ...tries })]);
}

export const workflowCommand = ({ workflow, cwd, limits, ...rest }: WorkflowRequest): string =>
  join(['zsw', 'run', workflow, ...flags({ ...rest, workdir: cwd, ...limits })]);
