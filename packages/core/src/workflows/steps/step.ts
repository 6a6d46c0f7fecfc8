import { z } from 'zod';
import {
  Access,
  describeIssues,
  HOOK_EVENTS,
  JsonSchema,
  Milliseconds,
  RunId,
  Text,
  Thinking,
  ZswError,
} from '../../contract/index.ts';
import { isArtifactName } from '../../system/artifact-name.ts';

/** Scripts often pass null or an empty string for an option that they do not set. */
const optional = <Type extends z.ZodType>(type: Type) => z.preprocess((value) => value || undefined, type.optional());

/** Options that zsw does not know are dropped, as are odd values of `effort` and `isolation`. */
const AgentOptions = z.object({
  schema: optional(JsonSchema),
  model: optional(Text),
  effort: Thinking.optional().catch(undefined),
  // A path would let a script have any file read to it.
  agentType: optional(z.string().regex(/^[^\\/]+$/, 'is a path, not the name of an agent')),
  isolation: z.literal('worktree').optional().catch(undefined),
  disallowedTools: optional(z.array(Text)),
  engine: optional(Text),
  access: optional(Access),
  timeoutMs: optional(Milliseconds),
});

const program = {
  written: Text,
  command: Text,
  values: z.array(z.string()),
  phase: z.string().optional(),
};

/** Only a package's run asks for these. */
const packageSteps = [
  z.object({ type: z.literal('hook'), ...program, event: z.enum(HOOK_EVENTS), status: z.string().optional() }),
  z.object({
    type: z.literal('check'),
    ...program,
    timeoutMs: optional(Milliseconds),
    evidence: z.string().refine(isArtifactName),
    isLast: z.boolean(),
  }),
  z.object({ type: z.literal('approval'), phase: z.string(), text: Text.transform((text) => text.slice(0, 20_000)) }),
  z.object({ type: z.literal('lessons'), agentId: RunId, lessons: z.array(z.string()) }),
] as const;

const Step = z.discriminatedUnion('type', [
  /** `cwd` is relative to the run's directory, and only a module may give it. */
  z.object({ type: z.literal('agent'), prompt: Text, options: AgentOptions, cwd: optional(z.string()) }),
  z.object({ type: z.literal('exec'), command: Text, timeoutMs: optional(Milliseconds) }),
  z.object({ type: z.literal('ask'), text: Text.max(20_000), signOff: z.boolean() }),
  z.object({ type: z.literal('apply'), ids: z.array(RunId).max(1000) }),
  z.object({ type: z.literal('discard'), ids: z.array(RunId).max(1000) }),
  z.object({ type: z.literal('artifact'), name: Text.max(200), text: z.string() }),
  z.object({ type: z.literal('load'), name: Text, args: z.unknown().optional() }),
  z.object({ type: z.literal('sleep'), ms: Milliseconds }),
  ...packageSteps,
]);

/** Something that a script cannot do by itself, or that would not come out the same twice. */
export type Step = z.output<typeof Step> | { type: 'invalid'; of: string; problem: string };
export type StepOf<Type extends Step['type']> = Extract<Step, { type: Type }>;

/** A step as one run of the script asked for it. */
export interface StepCall {
  /** The step's content and how many equal ones came before it. */
  key: string;
  step: Step;
  label: string | undefined;
  phase: string;
}

const FUNCTION_NAMES: Record<string, string> = { apply: 'applyPatches', discard: 'discardPatches', load: 'workflow' };

/** A bad call is a step too, so that the script meets its error at the same moment in a replay. */
export function readStep(sent: unknown): Step {
  const { data, error } = Step.safeParse(sent);
  return data ?? { type: 'invalid', of: String(Object(sent).type), problem: describeIssues(error) };
}

export const refusalOf = ({ of, problem }: StepOf<'invalid'>): ZswError =>
  new ZswError('invalid_input', `${FUNCTION_NAMES[of] ?? of}() cannot be called so: ${problem}.`, 'Mend the script.');

export const isAgentCall = ({ step }: StepCall): boolean => (step.type === 'invalid' ? step.of : step.type) === 'agent';
