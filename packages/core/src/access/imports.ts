import { dirname, resolve } from 'node:path';
import { realPath } from '../system/real-path.ts';

const MODULE = /\.[cm]?[jt]sx?$/;
/** It also matches in comments and strings, which only makes more files count. */
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?["'`](\.\.?(?:\/[^"'`\n]{0,1000})?)["'`]/g;
const EXTENSIONS = ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts', '.json'];

/** Every file that a module's relative imports could mean to Node, Bun or pi's loader. Most will not exist. */
export function possibleImports(file: string, code: Buffer): string[] {
  if (!MODULE.test(file)) return [];
  const folder = dirname(realPath(file));
  return [...code.toString().matchAll(RELATIVE_IMPORT)].flatMap(([, specifier = '']) => {
    const path = resolve(folder, specifier);
    // TypeScript names a module by what it would be compiled to.
    const stems = new Set([path, path.replace(MODULE, ''), resolve(path, 'index')]);
    return [path, ...[...stems].flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))];
  });
}
