import { posix } from 'node:path';
import { type ManifestCommand, ManifestPhase, type WorkflowInput } from '../../../contract/index.ts';
import { fieldValue, readDocument, textOf } from '../../frontmatter.ts';
import { Input } from '../meta.ts';
import { type Phase, readPhases } from './phases.ts';
import { type EntryScript, readScript } from './script.ts';
import { type PackageSource, type Place, placeIn } from './source.ts';

/** The package's own way to start, or one of its commands. */
export interface EntryPoint {
  /** Null for the package's own. */
  command: string | null;
  description: string;
  inputs: Record<string, WorkflowInput>;
  phases: Phase[];
  script: EntryScript | null;
  agents: EntryScript['agents'];
}

const COMMAND_FILE = /^commands\/[\p{L}\p{N}][\p{L}\p{N}_-]*\.(md|m?js)$/iu;

function readInputs({ inputs }: ManifestCommand, place: Place, source: PackageSource): EntryPoint['inputs'] {
  const read = Object.entries(inputs).map(([name, declared]) => {
    const { data, error } = Input.safeParse(declared);
    const message = `The default of "${name}" ${error?.issues[0]?.message}.`;
    if (error) source.report(place.at(name, 'default'), message, 'Correct it, or the type.');
    return [name, data ?? declared];
  });
  return Object.fromEntries(read);
}

export async function readEntryPoint(
  command: string | null,
  declared: ManifestCommand,
  place: Place,
  source: PackageSource,
): Promise<EntryPoint> {
  if (!declared.phases === !declared.script) {
    source.report(place.at('script'), 'It needs either `phases` or `script`.', 'Give exactly one of them.');
  }
  const inputs = readInputs(declared, place.at('inputs'), source);
  const phases = await readPhases(declared.phases ?? [], Object.keys(inputs), place.at('phases'), source);
  const script = declared.script ? await readScript(declared.script, place.at('script'), source) : null;
  const named = (declared.phases ?? []).flatMap(({ agent }, index) =>
    agent ? { name: agent, place: place.at('phases', index, 'agent') } : [],
  );
  return { command, description: declared.description, inputs, phases, script, agents: script?.agents ?? named };
}

/** Markdown is one prompt, with an optional `description` and `agent` in its frontmatter. */
async function readPromptCommand(name: string, path: string, source: PackageSource): Promise<EntryPoint | null> {
  const opened = await source.open(path, placeIn(source.folder));
  if (!opened) return null;
  const document = await readDocument(opened.text, new Set(['agent']));
  const field = (wanted: string): string | undefined =>
    textOf(typeof document === 'string' ? '' : fieldValue(document.fields, wanted)) || undefined;
  const phase = { ...ManifestPhase.parse({ name: 'run', promptFile: path, agent: field('agent') }), name };
  const task = { type: 'string', description: 'What to work on.', required: false } as const;
  const declared = { description: field('description') ?? name, inputs: { task }, phases: [phase] };
  return readEntryPoint(name, declared, opened, source);
}

async function readScriptCommand(name: string, path: string, source: PackageSource): Promise<EntryPoint | null> {
  const script = await readScript(path, placeIn(source.folder), source);
  const { description = name, inputs = {} } = script?.meta ?? {};
  return script && { command: name, description, inputs, phases: [], script, agents: script.agents };
}

/** The files in commands/ that are no part of an entry point which the manifest declares. */
export async function readCommandFiles(declared: EntryPoint[], source: PackageSource): Promise<EntryPoint[]> {
  const named = declared.flatMap(({ script, phases }) => [script?.path, ...phases.map((phase) => phase.promptFile)]);
  const used = new Set(named.flatMap((path) => (path ? source.matches(path) : [])));
  const found: EntryPoint[] = [];
  for (const path of source.files.keys().filter((each) => COMMAND_FILE.test(each) && !used.has(each))) {
    const { name, ext } = posix.parse(path);
    if ([...declared, ...found].some(({ command }) => command === name)) {
      source.report(placeIn(posix.join(source.folder, path)), `There are two commands named "${name}".`, 'Rename one.');
    }
    const entry = await (/md/i.test(ext) ? readPromptCommand : readScriptCommand)(name, path, source);
    if (entry) found.push(entry);
  }
  return found;
}
