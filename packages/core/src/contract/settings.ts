import { z } from 'zod';
import { Access, command, Nothing, query } from './common.ts';

const Slots = z.int().min(1).max(1024);

const CommandLine = z.array(z.string()).min(1);

export const EngineSettings = z
  .strictObject({
    path: z.string().min(1).optional().describe("The engine's program, in place of the one on PATH."),
    concurrency: Slots.optional().describe('Agents that work on this engine at once, over all runs.'),
    model: z.string().optional().describe("The default model, in place of the engine's own."),
    aliases: z.record(z.string(), z.string()).default({}).describe('Models that names such as "haiku" stand for.'),
    command: CommandLine.refine(
      (words) => words.slice(1).some((word) => /\{prompt(File)?\}/.test(word)),
      'An argument must hold {promptFile} or {prompt}',
    )
      .optional()
      .describe('Defines an engine: a program and its arguments, with {promptFile} or {prompt}, {model} and {cwd}.'),
    acp: CommandLine.optional().describe(
      'Defines an engine: a program and its arguments, which speaks the Agent Client Protocol.',
    ),
    state: z
      .array(z.string().regex(/^~?\/./, 'A path must start with / or ~/'))
      .optional()
      .describe('Files and folders of its own that an engine inside the sandbox may read and write.'),
    passEnv: z
      .array(z.string())
      .optional()
      .describe('Variables that an engine inside the sandbox gets even though they hold a secret.'),
  })
  .refine(({ command, acp }) => !(command && acp), 'An engine has either command or acp, not both');
export type EngineSettings = z.output<typeof EngineSettings>;

/** config.json in the data folder. */
export const Settings = z.strictObject({
  $schema: z.string().optional(),
  defaultEngine: z.string().default('pi'),
  engineRouting: z.strictObject({ strict: z.boolean().default(false) }).prefault({}),
  maxConcurrent: Slots.default(6).describe("Subagents that work at once. Workflows' agents do not count."),
  workflow: z
    .strictObject({
      maxConcurrent: Slots.default(16).describe('Agents that work at once in one workflow run.'),
      maxAgents: z.int().positive().default(1000).describe('Agents that one workflow run may start.'),
      sizeGuideline: z.enum(['small', 'medium', 'large', 'unrestricted']).default('medium'),
    })
    .prefault({}),
  access: Access.default('workspace'),
  passEnv: z.array(z.string()).default([]).describe('Variables that commands get even though they hold a secret.'),
  worktrees: z
    .strictObject({
      maxSpare: z.int().min(0).default(16).describe('Worktrees kept for reuse, over all repositories.'),
      spareDays: z.number().min(0).default(7).describe('Days that an unused worktree is kept for reuse.'),
    })
    .prefault({}),
  plugins: z.array(z.string()).default([]).describe('Claude Code plugin folders.'),
  editor: CommandLine.optional().describe('The program for "Open in editor", and its arguments before the path.'),
  engines: z.record(z.string(), EngineSettings).default({}),
});
export type Settings = z.output<typeof Settings>;

/** .zsw/config.json in a project. */
export const ProjectSettings = z.strictObject({
  $schema: z.string().optional(),
  setup: z.string().optional().describe('A shell command that makes a new worktree ready.'),
  check: z.string().optional().describe('A shell command that passes when a change is sound.'),
  dev: z.string().optional().describe("A shell command that starts the project's server, for a preview."),
  artifactRoot: z
    .string()
    .min(1)
    .optional()
    .describe("Where packages' runs get their folders, from the project's top."),
  keep: z.array(z.string()).default([]).describe('Ignored folders that survive the reuse of a worktree.'),
});
export type ProjectSettings = z.output<typeof ProjectSettings>;

export const ProjectCommandLines = ProjectSettings.pick({ setup: true, check: true, dev: true });
export type ProjectCommandLines = z.output<typeof ProjectCommandLines>;

export interface SettingsFile {
  file: string;
  settings: Settings;
}

export const settingsCalls = {
  'settings.get': query(Nothing).returns<SettingsFile>(),
  /** Replaces the given top-level keys. */
  'settings.update': command(z.record(z.string(), z.unknown())).returns<SettingsFile>(),
};
