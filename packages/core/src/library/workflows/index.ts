import { type WorkflowDialect, type WorkflowListing, type WorkflowMeta, ZswError } from '../../contract/index.ts';
import { type Entry, entryAt, holders, type Kind, pick, scan, stemOf, usableNames } from '../catalog.ts';
import { cachedReader, type Parsed } from '../reader.ts';
import { workflowRoots } from '../roots.ts';
import { type LibraryScope, looksLikePath, resolveWritten } from '../scope.ts';
import { moduleMeta } from './module.ts';
import { findModuleSyntax, scriptMeta } from './script.ts';
import { dialectOf, parseSource, problemOf, SourceFault } from './syntax.ts';

export interface WorkflowDefinition {
  name: string;
  file: string;
  source: string;
  dialect: WorkflowDialect;
  text: string;
  meta: WorkflowMeta;
  /** False only for a file from the user's own roots, their plugins or zsw itself. */
  inProject: boolean;
}

type WorkflowFile = WorkflowMeta & { text: string };

const MODULE_PREFIX = 'script:';

function parseWorkflow(text: string, file: string): Parsed<WorkflowFile> {
  const dialect = dialectOf(text);
  let name = dialect === 'module' ? MODULE_PREFIX + stemOf(file) : undefined;
  try {
    const program = parseSource(text, dialect);
    if (name) return { name, content: { ...moduleMeta(program, name), text } };
    const meta = scriptMeta(program);
    name = meta.name;
    const [problem] = findModuleSyntax(program);
    if (problem) throw new SourceFault(problem);
    return { name, content: { ...meta, text } };
  } catch (error) {
    const { line, column, message, remedy } = problemOf(error);
    return { name, error: `${file}:${line}:${column}: ${message} ${remedy}` };
  }
}

const workflows: Kind<WorkflowFile> = {
  pattern: /\.[cm]?js$/i,
  depth: 0,
  defaultName: stemOf,
  read: cachedReader(parseWorkflow),
};

const dialectOfEntry = ({ name }: Entry<WorkflowFile>): WorkflowDialect =>
  name.startsWith(MODULE_PREFIX) ? 'module' : 'script';

async function scanWorkflows(scope: LibraryScope): Promise<Entry<WorkflowFile>[]> {
  // CommonJS in Claude Code's folders and plugins is helper code, not a zsw 1.0 workflow.
  const isHelper = ({ name, root }: Entry<WorkflowFile>): boolean =>
    name.startsWith(MODULE_PREFIX, root.plugin ? root.plugin.name.length + 1 : 0) &&
    !/-(agents|zsw)$/.test(root.source);
  return (await scan(workflows, workflowRoots(scope))).filter((entry) => !isHelper(entry));
}

function toListings(entries: Entry<WorkflowFile>[]): WorkflowListing[] {
  return holders(entries).map(({ entry, listing }) => {
    const { whenToUse = '', phases = [], inputs = {} } = entry.content ?? {};
    return { ...listing, dialect: dialectOfEntry(entry), whenToUse, phases, inputs };
  });
}

export const listWorkflows = async (scope: LibraryScope): Promise<WorkflowListing[]> =>
  toListings(await scanWorkflows(scope));

async function locate(wanted: string, scope: LibraryScope): Promise<Entry<WorkflowFile> & { content: WorkflowFile }> {
  const path = resolveWritten(wanted, scope.cwd, scope);
  const entries = await scanWorkflows(scope);
  const named = looksLikePath(wanted) ? undefined : pick(entries, wanted);
  const entry = named ?? entries.find(({ file }) => file === path) ?? (await entryAt(workflows, path));
  if (entry?.content) return entry;
  if (entry) throw new ZswError('invalid_script', `The workflow in ${entry.file} cannot run.`, entry.error);
  throw new ZswError(
    'workflow_not_found',
    looksLikePath(wanted) ? `There is no workflow file at ${path}.` : `There is no workflow named "${wanted}".`,
    `Give the path of a script, or one of: ${usableNames(entries)}.`,
  );
}

export async function findWorkflow(nameOrPath: string, scope: LibraryScope): Promise<WorkflowDefinition> {
  const entry = await locate(nameOrPath.trim(), scope);
  const { name, file, root, content } = entry;
  const { text, ...meta } = content;
  return { name, file, source: root.source, dialect: dialectOfEntry(entry), text, meta, inProject: root.inProject };
}

/** The listing of what {@link findWorkflow} finds. */
export async function describeWorkflow(nameOrPath: string, scope: LibraryScope): Promise<WorkflowListing> {
  return toListings([await locate(nameOrPath.trim(), scope)])[0] as WorkflowListing;
}
