import { z } from 'zod';
import { Access, JsonSchema, Milliseconds, Thinking } from './common.ts';

const MAX_PHASES = 100;

const Words = z.string().trim().min(1, 'is empty');
const Name = z
  .string()
  .max(64)
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u, 'is not a name of letters, digits, "-" and "_"');
const PluginName = z
  .string()
  .max(40)
  .regex(/^(?!zsw$)[a-z0-9]+(-[a-z0-9]+)*$/, 'is not a lower-case name such as "design-system"');
const PackagePath = Words.describe('A path within the package.');
/** YAML takes 8080 and true for a number and a flag. */
const Scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const Several = z
  .union([Words.transform((one) => [one]), z.array(Words).max(MAX_PHASES)], 'is not a text, or a list of up to 100')
  .default([]);

export const DeclaredInput = z.strictObject({
  type: z.enum(['string', 'number', 'boolean', 'list']).default('string'),
  description: z.string().default(''),
  required: z.boolean().default(false),
  default: z.unknown().optional(),
  min: z.number().optional(),
});

export const InputName = z.string().regex(/^[a-z][a-zA-Z0-9]*$/, 'is not a camelCase name');

export const ManifestPhase = z.strictObject({
  name: Name,
  description: z.string().default(''),
  needs: Several.describe('Phases that finish first, and whose answers this one gets.'),
  agent: Words.optional().describe("An agent's name: one in agents/, or else a shared one."),
  prompt: Words.optional().describe('May hold {{inputs.name}}, {{phases.name}}, {{item}} and {{run.folder}}.'),
  promptFile: PackagePath.optional().describe('A file in the package that holds the prompt.'),
  forEach: z
    .union([Words, z.array(z.json())])
    .optional()
    .describe('Runs an agent for each item of a list: inputs.name, phases.name.key, or the items themselves.'),
  schema: JsonSchema.optional().describe('A JSON Schema that the answer must match, with an object at its root.'),
  output: Words.optional().describe("The answer is saved under this name in the run's artifacts/."),
  check: Words.optional().describe('A shell command that must pass once the agents have answered.'),
  retries: z.int().min(0).max(10).default(1).describe('How often an agent is sent to mend a failed check.'),
  approve: z
    .union([z.boolean(), Words])
    .default(false)
    .describe('Waits for sign-off once the phase has passed. Text is the question to ask.'),
  access: Access.optional().describe("Lowers the run's access for this phase's agents."),
  model: Words.optional(),
  engine: Words.optional(),
  effort: Thinking.optional(),
  timeoutMs: Milliseconds.optional().describe('For each agent, and for the check.'),
});
export type ManifestPhase = z.output<typeof ManifestPhase>;

const entryPoint = {
  description: Words,
  inputs: z.record(InputName, DeclaredInput).default({}).describe('Each is a flag of `zsw run` and a form field.'),
  phases: z.array(ManifestPhase).min(1).max(MAX_PHASES).optional(),
  script: PackagePath.optional().describe('A workflow script to run in place of phases. It may import from lib/.'),
};

export const ManifestCommand = z.strictObject(entryPoint);
export type ManifestCommand = z.output<typeof ManifestCommand>;

export const GitUrl = z
  .string()
  .max(2000)
  .regex(
    /^(?:(?:https?|ssh|git):\/\/(?!-)|file:\/\/\/|\/|\w[\w.-]*@\w[\w.-]*:(?![:-]))\P{Cc}+$/u,
    'must be an https, ssh or file address, such as https://example.com/team/skills.git',
  );

export const GitSource = z.strictObject({
  git: GitUrl,
  commit: z.string().regex(/^[0-9a-fA-F]{40}$/, 'must be all 40 digits of a commit, since a branch or tag can move'),
});
export type GitSource = z.output<typeof GitSource>;

export const ManifestPlugin = z.strictObject({
  command: Words.describe('The program of an MCP server that speaks over standard input and output.'),
  args: z.array(Scalar).default([]).describe('A path that starts with plugins/ is that file of the package.'),
  env: z.record(z.string(), Scalar).default({}),
});
export type ManifestPlugin = z.output<typeof ManifestPlugin>;

export const HOOK_EVENTS = ['beforeRun', 'beforeResume', 'beforePhase', 'afterPhase', 'afterRun'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** manifest.yaml in a workflow package. */
export const Manifest = z.strictObject({
  $schema: z.string().optional(),
  name: Name.describe('What `zsw run` takes.'),
  version: Scalar.optional(),
  whenToUse: z.string().default(''),
  ...entryPoint,
  access: Access.optional().describe("The most that its runs may have. It never raises the user's setting."),
  skills: z
    .strictObject({
      local: Several.describe('Skills in skills/.'),
      shared: Several.describe("Looked for in skills/, then among the project's skills, then the user's."),
      sources: z.array(GitSource).default([]).describe('Repositories to search last for shared skills.'),
    })
    .prefault({})
    .describe('The only skills that its agents see.'),
  knowledge: Several.describe('Text files of the package that every agent is given.'),
  commands: z.record(Name, ManifestCommand).default({}).describe('Further entry points: `zsw run name:command`.'),
  hooks: z
    .strictObject({
      beforeRun: Several,
      beforeResume: Several,
      beforePhase: Several,
      afterPhase: Several,
      afterRun: Several,
    })
    .prefault({})
    .describe('Shell commands, or files in hooks/. What one prints is added to the prompts that follow.'),
  plugins: z.record(PluginName, ManifestPlugin).default({}).describe("MCP servers for this package's agents alone."),
  lessons: PackagePath.optional().describe('A file of `knowledge` to which a run ends by proposing additions.'),
});
export type Manifest = z.output<typeof Manifest>;
