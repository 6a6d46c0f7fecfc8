import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Every file of a directory but git's own, read without git. Names and contents have a character for each byte. */
export function listing(root, folder = '') {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  const files = {};
  for (const name of readdirSync(at(folder), 'latin1').filter((name) => name !== '.git')) {
    const path = folder + name;
    const stats = lstatSync(at(path));
    if (stats.isDirectory()) Object.assign(files, listing(root, `${path}/`));
    else if (stats.isSymbolicLink()) files[path] = `link ${readlinkSync(at(path), 'latin1')}`;
    else files[path] = `${stats.mode & 0o100 ? 'program' : 'file'} ${readFileSync(at(path), 'latin1')}`;
  }
  return files;
}

export const numberedLines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');
