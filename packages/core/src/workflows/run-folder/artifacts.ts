import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { type Artifact, type ArtifactContent, ZswError } from '../../contract/index.ts';
import { imageTypeOf, imageUrl } from '../../system/images.ts';

const MAX_TEXT_BYTES = 1024 ** 2;
const MAX_IMAGE_BYTES = 8 * 1024 ** 2;

/** What the Artifacts tab lists beside artifacts/, each under its folder's name. */
const ALSO_LISTED = ['evidence', 'results'];

async function listFiles(folder: string, from: string): Promise<Artifact[]> {
  const entries = existsSync(folder) ? await readdir(folder, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const describe = async (file: string): Promise<Artifact> => ({
    name: relative(from, file).replaceAll(sep, '/'),
    file,
    bytes: (await stat(file)).size,
  });
  return Promise.all(files.sort().map(describe));
}

export async function listArtifacts(runFolder: string): Promise<Artifact[]> {
  const artifacts = join(runFolder, 'artifacts');
  const others = ALSO_LISTED.map((name) => listFiles(join(runFolder, name), runFolder));
  return (await Promise.all([listFiles(artifacts, artifacts), ...others])).flat();
}

export async function readArtifact(runDir: string, name: string): Promise<ArtifactContent> {
  const artifact = (await listArtifacts(runDir)).find((each) => each.name === name);
  if (!artifact) throw new ZswError('invalid_input', `The run has no artifact "${name}".`, 'Choose one from its list.');
  const type = imageTypeOf(name);
  if (artifact.bytes > (type ? MAX_IMAGE_BYTES : MAX_TEXT_BYTES)) return { text: null, image: null };
  const bytes = await readFile(artifact.file);
  const isText = bytes.length <= MAX_TEXT_BYTES && isUtf8(bytes);
  return { text: isText ? new TextDecoder().decode(bytes) : null, image: type ? imageUrl(type, bytes) : null };
}
