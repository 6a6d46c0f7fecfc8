import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { type Artifact, ZswError } from '../contract/index.ts';
import { replaceFile } from '../system/files.ts';

const MAX_SHOWN_BYTES = 1024 ** 2;

const folderOf = (runDir: string): string => join(runDir, 'artifacts');

/** Gives the file's path. */
export function saveArtifact(runDir: string, name: string, text: string): string {
  const parts = name.split('/');
  if (parts.some((part) => /^\.{0,2}$|[\\:\p{Cc}]/u.test(part))) {
    const remedy = 'Use a relative name such as "notes/plan.md".';
    throw new ZswError('invalid_input', `${JSON.stringify(name)} cannot be the name of an artifact.`, remedy);
  }
  const file = join(folderOf(runDir), ...parts);
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, text);
  return file;
}

export async function listArtifacts(runDir: string): Promise<Artifact[]> {
  const folder = folderOf(runDir);
  const entries = existsSync(folder) ? await readdir(folder, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const describe = async (file: string): Promise<Artifact> => ({
    name: relative(folder, file).replaceAll(sep, '/'),
    file,
    bytes: (await stat(file)).size,
  });
  return Promise.all(files.sort().map(describe));
}

/** Null for one that is too large to show, or not text. */
export async function readArtifact(runDir: string, name: string): Promise<string | null> {
  const artifact = (await listArtifacts(runDir)).find((each) => each.name === name);
  if (!artifact) throw new ZswError('invalid_input', `The run has no artifact "${name}".`, 'Choose one from its list.');
  if (artifact.bytes > MAX_SHOWN_BYTES) return null;
  const bytes = await readFile(artifact.file);
  return isUtf8(bytes) ? bytes.toString() : null;
}
