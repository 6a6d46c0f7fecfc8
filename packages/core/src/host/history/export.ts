import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { redactorFor } from '../../access/index.ts';
import { type CallOutput, type CheckedInput, type Environment, type Run, ZswError } from '../../contract/index.ts';
import { statAt } from '../../git/disk.ts';
import { displayPath, folderOf, type GitPath, onDisk } from '../../git/paths.ts';
import { makeFolder } from '../../system/folders.ts';
import { Redactor } from '../../system/redactor.ts';
import type { Frozen } from '../../workflows/frozen.ts';
import { runFolderOf } from '../../workflows/index.ts';
import type { Services } from '../services.ts';
import { detailOf } from './detail.ts';
import { isOfRunFolder, LAYOUT, plainFilesIn } from './export-layout.ts';
import { eachRun } from './pages.ts';

const COMMITS = 'commits.mbox';
/** The rest of an agent's folder is its engine's, and holds all that the model saw. */
const OF_AN_AGENT = new Set(['transcript.jsonl', 'terminal.log', 'terminal.log.1', COMMITS]);

/** A file of the export: bytes, or a file to copy. */
type Source = ({ bytes: Buffer } | { file: string | Buffer }) & { permissions?: number };

const textOf = (text: string): Source => ({ bytes: Buffer.from(text) });
const jsonOf = (value: unknown): Source => textOf(`${JSON.stringify(value, null, 2)}\n`);

/** By its path in the run's folder of the export. */
async function sourcesOf(services: Services, run: Run, env: Environment): Promise<Map<GitPath, Source>> {
  const { store, patches } = services;
  const { paths, runs, journal } = store;
  const { id } = run;
  const sources = new Map<GitPath, Source>();
  const addFolder = async (folder: string, prefix: string, isWanted = (_path: GitPath) => true): Promise<void> => {
    for (const path of (await plainFilesIn(folder)).filter(isWanted))
      sources.set(prefix + path, { file: onDisk(folder, path), permissions: statAt(folder, path)?.mode });
  };

  if (run.kind === 'workflow') {
    await addFolder(runFolderOf(store, run), '', isOfRunFolder);
    await addFolder(paths.packageCopy(id), `${LAYOUT.package}/`);
  }
  await addFolder(paths.runDir(id), '', (path) => OF_AN_AGENT.has(path));
  const frozen = runs.field<Frozen>(id, 'script');
  if (frozen) {
    sources.set('script.js', textOf(frozen.text));
    sources.set('request.json', jsonOf(frozen.request));
    sources.set('steps.json', jsonOf(journal.read(id, 'step')));
  }
  const commits = await patches.worktrees.commitsOf(id, env);
  if (commits?.length) sources.set(COMMITS, { bytes: commits });
  const { ignored } = patches.worktrees;
  for (const { path, permissions } of ignored.list(id))
    sources.set(`${LAYOUT.ignored}/${path}`, { file: ignored.copyOf(id, path), permissions });

  const { output: _, outputFile, runDir: _folder, sessionId: _session, ...record } = detailOf(services, run);
  if (existsSync(outputFile)) sources.set(LAYOUT.output, { file: outputFile });
  if (existsSync(paths.patchFile(id))) sources.set(LAYOUT.patch, { file: paths.patchFile(id) });
  // Last, since it shows an import that the rest is there.
  return sources.set(LAYOUT.record, jsonOf(record));
}

/** True if a key was taken out. With one character for each byte, all else stays as it is in any encoding. */
async function write(source: Source, target: Buffer, redactor: Redactor): Promise<boolean> {
  const [before, after] = [createHash('sha1'), createHash('sha1')];
  const written = (text: string): Buffer => {
    after.update(text, 'latin1');
    return Buffer.from(text, 'latin1');
  };
  await pipeline(
    'file' in source ? createReadStream(source.file) : Readable.from([source.bytes]),
    async function* (chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        before.update(chunk);
        yield written(redactor.piece(chunk.toString('latin1')));
      }
      yield written(redactor.rest());
    },
    createWriteStream(target, { mode: ((source.permissions ?? 0o666) & 0o777) | 0o600 }),
  );
  return before.digest('hex') !== after.digest('hex');
}

const isEmptyFolder = async (path: string): Promise<boolean> =>
  (await stat(path)).isDirectory() && (await readdir(path)).length === 0;

export async function exportRuns(
  services: Services,
  { ids, directory, withSecrets }: CheckedInput<'runs.export'>,
  env: Environment,
): Promise<CallOutput<'runs.export'>> {
  const { runs } = services.store;
  const chosen = ids?.length ? [...new Set(ids)].map((id) => runs.get(id)) : eachRun(runs);
  if (existsSync(directory) && !(await isEmptyFolder(directory))) {
    throw new ZswError(
      'invalid_input',
      `${directory} exists and is not an empty folder.`,
      'Name a new or empty folder.',
    );
  }
  makeFolder(directory, 0o700);

  const redacted: string[] = [];
  async function exportRun({ id }: Run, folder: string, redactor: Redactor): Promise<void> {
    // If it fails again, the record says so, and the run cannot be cleaned away.
    await services.patches.worktrees.failedCaptures.retry(id, env).catch(() => {});
    for (const agent of runs.children(id)) await exportRun(agent, join(folder, LAYOUT.agents, agent.id), redactor);
    const root = join(directory, folder);
    for (const [path, source] of await sourcesOf(services, runs.get(id), env)) {
      await mkdir(onDisk(root, folderOf(path)), { recursive: true });
      if (await write(source, onDisk(root, path), redactor)) redacted.push(join(folder, displayPath(path)));
    }
  }
  let exported = 0;
  for await (const run of chosen) {
    await exportRun(run, run.id, withSecrets ? new Redactor([]) : redactorFor(env, run.cwd, run.project));
    exported++;
  }
  return { directory, exported, ...(redacted.length > 0 && { redacted }) };
}
