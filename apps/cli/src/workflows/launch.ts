import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CallInput, WorkflowListing } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import { usageError } from '../arguments/command.ts';
import { nameOrPath, textOrStdin } from '../arguments/input.ts';
import { call } from '../host.ts';
import { attach } from './attach.ts';
import { parseInputs } from './inputs.ts';
import { type LaunchOptions, limitsOf } from './options.ts';

type Request = CallInput<'workflows.start'>;

/** As in zsw 1.0, workflows are looked for where the command is typed, which need not be where they work. */
export const libraryDirectory = (): string => resolve(process.env.ZCODE_PROJECT_DIR || '.');

/** Finds a workflow here or, failing that, in the directory that it will work in. */
export async function locate(given: string, workdir: string): Promise<{ workflow: string; listing: WorkflowListing }> {
  const workflow = /\.([cm]?js|ya?ml)$/i.test(given) && existsSync(given) ? resolve(given) : nameOrPath(given);
  const findFrom = (cwd: string) => call('library.workflow', { cwd, workflow });
  if (libraryDirectory() !== workdir) {
    try {
      const listing = await findFrom(libraryDirectory());
      const path = listing.command ? `${listing.file}:${listing.command}` : listing.file;
      return { workflow: listing.source === 'built-in' ? workflow : path, listing };
    } catch (error) {
      if (!(error instanceof ZswError && error.code === 'workflow_not_found')) throw error;
    }
  }
  return { workflow, listing: await findFrom(workdir) };
}

function withInputs(args: unknown, inputs: Record<string, unknown>): unknown {
  if (Object.keys(inputs).length === 0) return args;
  if (args === undefined || args?.constructor === Object) return { ...args, ...inputs };
  throw usageError("--args must be an object to go with the flags of a workflow's inputs", 'zsw run');
}

/** The command takes its own flags first, so an input of the same name would silently keep its default. */
function refuseAmbiguousFlags({ name, inputs }: WorkflowListing, options: LaunchOptions): void {
  const named = Object(options.args?.value);
  const input = Object.keys(inputs).find(
    (each) => !['task', 'args'].includes(each) && Object.hasOwn(options, each) && !Object.hasOwn(named, each),
  );
  if (!input) return;
  throw usageError(`${name} has an input "${input}", whose flag is zsw's own. Give the input in --args`, 'zsw run');
}

const given = <Values extends object>(values: Values): Partial<Values> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<Values>;

/** What the flags start from. With only `--from`, that is the earlier run's request. */
async function baseRequest(name: string | undefined, from: string | undefined): Promise<Request> {
  if (name !== undefined) return { workflow: name, cwd: resolve('.') };
  if (from === undefined) throw usageError('Name a workflow; `zsw workflow --action scripts` lists them', 'zsw run');
  return (await call('workflows.script', { id: from })).request;
}

/** `inputFlags` is what the command's own options left over. */
export async function launch(name: string | undefined, inputFlags: string[], options: LaunchOptions): Promise<void> {
  const { engine, model, access, runner, worktree, timeoutMs, from } = options;
  const base = await baseRequest(name, from);
  const cwd = resolve(options.workdir ?? base.cwd);
  const { workflow, listing } = await locate(base.workflow, cwd);
  const { base: ref, ...others } = options;
  refuseAmbiguousFlags(listing, others);
  // Many a review has an input of this name, and its flag stays the workflow's.
  const isInput = ref !== undefined && 'base' in listing.inputs && !('base' in Object(options.args?.value));
  const flags = isInput ? [...inputFlags, '--base', ref] : inputFlags;
  const run = await call('workflows.start', {
    ...base,
    ...given({ engine, model, access, runner, worktree, timeoutMs, agentTimeoutMs: options.timeoutPerPhase }),
    ...given({ base: isInput ? undefined : ref }),
    workflow,
    cwd,
    from,
    dryRun: options.dryRun,
    args: withInputs(options.args ? options.args.value : base.args, parseInputs(listing, flags)),
    task: options.task === undefined ? base.task : await textOrStdin(options.task),
    limits: { ...base.limits, ...given(limitsOf(options)) },
  });
  await attach(run, options);
}
