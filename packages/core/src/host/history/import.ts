import { createReadStream, existsSync } from 'node:fs';
import { chmod, copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import split from 'split2';
import { type CallOutput, ZswError } from '../../contract/index.ts';
import { statAt } from '../../git/disk.ts';
import { folderOf, type GitPath, onDisk } from '../../git/paths.ts';
import { isLeftOut } from '../../machines/local/workspaces/dependencies/kinds.ts';
import type { KeptFile } from '../../patches/ignored-files.ts';
import { transcriptFile } from '../../store/run-log.ts';
import { parseLine } from '../../store/transcript-file.ts';
import { readTextIfPresent } from '../../system/files.ts';
import { namesIn } from '../../system/folders.ts';
import { resolveDirectory } from '../../system/project.ts';
import type { Services } from '../services.ts';
import { isOfRunFolder, LAYOUT, plainFilesIn } from './export-layout.ts';
import { ExportedRecord, runOf } from './exported-record.ts';
import { importLegacyRuns, LEGACY_RECORDS } from './v1/import.ts';

interface Exported {
  folder: string;
  record: ExportedRecord;
  agents: Exported[];
}

const isRunFolder = (folder: string): boolean => existsSync(join(folder, LAYOUT.record));
const runFoldersIn = (folder: string): string[] =>
  namesIn(folder)
    .map((name) => join(folder, name))
    .filter(isRunFolder);

function readExported(folder: string): Exported {
  const file = join(folder, LAYOUT.record);
  let record: ExportedRecord;
  try {
    record = ExportedRecord.parse(JSON.parse(readTextIfPresent(file) ?? ''));
  } catch {
    const remedy = 'Export that run again, or move its folder away. Nothing was imported.';
    throw new ZswError('invalid_input', `${file} is not the record of a run.`, remedy);
  }
  return { folder, record, agents: runFoldersIn(join(folder, LAYOUT.agents)).map(readExported) };
}

async function copyFiles(from: string, to: string, paths: GitPath[]): Promise<void> {
  for (const path of paths) {
    await mkdir(onDisk(to, folderOf(path)), { recursive: true });
    await copyFile(onDisk(from, path), onDisk(to, path));
  }
}

/** Puts a run's files in the data folder, and gives the function that records it. */
async function copyIn(services: Services, { folder, record }: Exported, parentId: string | null): Promise<() => void> {
  const { paths, runs, search } = services.store;
  const { ignored } = services.patches.worktrees;
  const { id, task, slug } = record;
  const runDir = paths.runDir(id);
  await rm(runDir, { recursive: true, force: true });
  await mkdir(runDir, { recursive: true });
  const files = await plainFilesIn(folder);
  const under = (top: string): GitPath[] =>
    files.filter((path) => path.startsWith(`${top}/`)).map((path) => path.slice(top.length + 1));
  await copyFiles(folder, runDir, files.filter(isOfRunFolder));
  await copyFiles(join(folder, LAYOUT.package), paths.packageCopy(id), under(LAYOUT.package));

  const texts = new Map([['task', `${task}\n${slug}\n${record.failure?.message ?? ''}`]]);
  for (const [slot, target] of [
    ['output', paths.outputFile(id)],
    ['patch', paths.patchFile(id)],
  ] as const) {
    if (!files.includes(LAYOUT[slot])) continue;
    await copyFile(join(folder, LAYOUT[slot]), target);
    texts.set(slot, readTextIfPresent(target) ?? '');
  }
  const lines = existsSync(transcriptFile(runDir)) ? createReadStream(transcriptFile(runDir)).compose(split()) : [];
  for await (const line of lines) {
    for (const { type, seq, text } of parseLine(line))
      if (seq > 0 && (type === 'text' || type === 'user')) texts.set(`message ${seq}`, String(text));
  }

  const kept: KeptFile[] = [];
  const ignoredFolder = join(folder, LAYOUT.ignored);
  // No run keeps these, and copying one out could give a checkout a hook or an engine's settings.
  const isForeign = (path: GitPath): boolean => isLeftOut(path.toLowerCase()) || /(^|\/)\.git(\/|$)/i.test(path);
  for (const path of under(LAYOUT.ignored).filter((each) => !isForeign(each))) {
    const { size = 0, mode = 0 } = statAt(ignoredFolder, path) ?? {};
    await mkdir(paths.ignoredFiles(id), { recursive: true });
    await copyFile(onDisk(ignoredFolder, path), ignored.copyOf(id, path));
    await chmod(ignored.copyOf(id, path), 0o600);
    kept.push({ path, size, permissions: mode & 0o777, stamp: null });
  }

  return () => {
    runs.create(runOf({ ...record, patch: texts.has('patch') ? record.patch : null }, parentId, paths), task);
    runs.setField(id, 'structured', record.structured);
    if (kept.length > 0) ignored.save(id, { files: kept });
    for (const [slot, text] of texts) search.index(id, slot, text);
  };
}

/** Reads an export, one run's folder of it, or a data folder of 1.0 into history. It never writes there. */
export async function importRuns(services: Services, given: string): Promise<CallOutput<'runs.import'>> {
  const { runs, database } = services.store;
  if (existsSync(join(given, LEGACY_RECORDS))) return importLegacyRuns(services.store, given);
  const directory = existsSync(given) && namesIn(given).length > 0 ? resolveDirectory(given) : given;
  const folders = isRunFolder(directory) ? [directory] : runFoldersIn(directory);
  if (folders.length === 0) {
    throw new ZswError(
      'directory_not_found',
      `There is no exported run and no ${LEGACY_RECORDS} in ${given}.`,
      'Name a folder that `zsw export` wrote, or the data folder of zsw 1.0, which is ~/.zcode/zsw unless ZSW_ROOT moved it.',
    );
  }
  const exported: Exported[] = [];
  for (const folder of folders) {
    exported.push(readExported(folder));
    await yieldToOthers();
  }

  const totals = { imported: 0, updated: 0, unchanged: 0, skippedLines: 0 };
  const isNew = ({ record }: Exported): boolean => !runs.find(record.id);
  for (const run of exported) {
    if (!isNew(run)) {
      totals.unchanged++;
      continue;
    }
    const recordings = [await copyIn(services, run, null)];
    for (const agent of run.agents.filter(isNew)) recordings.push(await copyIn(services, agent, run.record.id));
    database.transaction(() => {
      for (const record of recordings) record();
    });
    totals.imported++;
  }
  return totals;
}
