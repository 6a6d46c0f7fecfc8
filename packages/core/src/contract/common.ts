import { z } from 'zod';
import { ACCESS_LEVELS, RUNNER_KINDS, THINKING_LEVELS } from './choices.ts';

export const MAX_TEXT_LENGTH = 4_000_000;

export const Text = z
  .string()
  .max(MAX_TEXT_LENGTH, `is longer than ${MAX_TEXT_LENGTH} characters; put it in a file and name the file`)
  .regex(/\S/, 'is empty');
export const RunId = z.string().trim().toLowerCase();
export const ById = z.object({ id: RunId });
/** An absolute path: a client resolves what the user typed, since the host has no current directory of theirs. */
export const AbsolutePath = z.string().regex(/^(\/|[a-z]:[\\/]|\\\\)/i, 'is not an absolute path');
export const InDirectory = z.object({ cwd: AbsolutePath });
/** Node's timers overflow above 2³¹ − 1 ms, which is 24 days. */
export const Milliseconds = z
  .int()
  .positive()
  .max(2 ** 31 - 1);
export const Nothing = z.object({});

export const Access = z.enum(ACCESS_LEVELS);
export type Access = z.infer<typeof Access>;

export const RunnerKind = z.enum(RUNNER_KINDS);
export type RunnerKind = z.infer<typeof RunnerKind>;

export const Thinking = z.enum(THINKING_LEVELS);
export type Thinking = z.infer<typeof Thinking>;

export const JsonSchema = z.record(z.string(), z.unknown());
export type JsonSchema = z.infer<typeof JsonSchema>;

export type Environment = Record<string, string>;

export interface CallDefinition<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  /** A query changes nothing, so an agent's own commands may make it. */
  isQuery: boolean;
  /** Carries the type only. The host checks what comes in; what goes out is the type checker's to check. */
  output?: Output;
}

const define =
  (isQuery: boolean) =>
  <Input extends z.ZodType>(input: Input) => ({
    returns: <Output>(): CallDefinition<Input, Output> => ({ input, isQuery }),
  });

export const query = define(true);
export const command = define(false);
