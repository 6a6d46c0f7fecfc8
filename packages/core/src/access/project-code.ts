import { hash } from 'node:crypto';
import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type TrustReport, ZswError } from '../contract/index.ts';
import { foldersDownTo, projectOf } from '../system/project.ts';
import { isWithin } from '../system/real-path.ts';
import { possibleImports } from './imports.ts';

export type Allowance = TrustReport['allows'][number];

interface Place extends Allowance {
  /** What counts within a folder. Engines keep caches and prompts beside their code, and those run nothing. */
  names?: string[];
  /** The part of a file that counts, where that is not all of it. Null for none. */
  codeIn?(text: string): string | null;
}

const MAX_ENTRIES = 5000;
const MAX_BYTES = 64 * 1024 ** 2;

/** A sandboxed script needs no trust. Node would refuse a file that begins with `export`. */
const ifNodeModule = (text: string) =>
  /\bexports\b/.test(text) && !text.trimStart().startsWith('export ') ? text : null;

const ifItHasHooks = (text: string) => (/\b(hooks|mcpServers)["']? *:/.test(text) ? text : null);

/** Claude Code adds a rule at each "don't ask again", and no rule gets a call past zsw's own check. */
function withoutPermissions(text: string): string | null {
  try {
    const rest = JSON.stringify({ ...JSON.parse(text), permissions: undefined });
    return rest === '{}' ? null : rest;
  } catch {
    return text;
  }
}

const engine = (subject: string, ...names: string[]): Place => ({
  kind: 'engine-settings',
  subject,
  ...(names.length > 0 && { names }),
});

/** Where a project keeps what runs outside the sandbox, or decides what does. */
const PLACES: Place[] = [
  engine('.pi', 'settings.json', 'mcp.json', 'extensions'),
  engine('.claude', 'hooks'),
  { ...engine('.claude', 'settings.json', 'settings.local.json'), codeIn: withoutPermissions },
  { ...engine('.claude', 'agents', 'commands', 'skills'), codeIn: ifItHasHooks },
  engine('.codex', 'config.toml', 'hooks.json', 'hooks'),
  engine('.opencode', 'opencode.json', 'opencode.jsonc', 'plugin', 'plugins', 'tool', 'tools'),
  engine('.zcode', 'config.json'),
  ...['.mcp.json', 'opencode.json', 'opencode.jsonc', 'zcode.json'].map((name) => engine(name)),
  { kind: 'scripts', subject: '.zsw/workflows', codeIn: ifNodeModule },
  { kind: 'scripts', subject: '.agents/workflows', codeIn: ifNodeModule },
];

/** Running the code makes these, which would otherwise end the trust that let it run. */
const GENERATED = new Set(['node_modules', '__pycache__', '.DS_Store']);

export interface CodeFile {
  /** From the top of the checkout, if it is inside. */
  path: string;
  digest: string;
  allowance: Allowance;
}

/** Follows links, as the engines do. */
function targetOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function* filesAt(path: string, depth: number, used: { entries: number; bytes: number }): Generator<string> {
  const target = targetOf(path);
  if (!target) return;
  used.entries++;
  used.bytes += target.size;
  if (used.entries > MAX_ENTRIES || used.bytes > MAX_BYTES) {
    const message = `This project has over ${MAX_ENTRIES} files or 64 MB of extensions, hooks and skills, up to ${path}.`;
    throw new ZswError('limit_exceeded', message, 'Move the bulk elsewhere, or run `zsw trust --revoke`.');
  }
  if (target.isFile()) yield path;
  if (!target.isDirectory() || depth === 0) return;
  for (const name of readdirSync(path)) if (!GENERATED.has(name)) yield* filesAt(join(path, name), depth - 1, used);
}

/** The code that a run in `cwd` could load from its checkout, which may be a worktree. */
export function* codeFiles(cwd: string): Generator<CodeFile> {
  const top = projectOf(cwd);
  const used = { entries: 0, bytes: 0 };
  const counted = new Set<string>();
  const imported = new Map<string, Allowance>();

  function count(file: string, allowance: Allowance, bytes: Buffer, code: string | Buffer = bytes): CodeFile {
    counted.add(file);
    for (const path of possibleImports(file, bytes)) imported.set(path, allowance);
    return { path: isWithin(file, top) ? relative(top, file) : file, digest: hash('sha256', code), allowance };
  }

  for (const folder of foldersDownTo(cwd, top)) {
    for (const { kind, subject, names = [''], codeIn } of PLACES) {
      const place = join(folder, subject);
      if (!targetOf(place)) continue;
      // A folder among the workflows is a package, which is trusted by itself.
      const depth = kind === 'scripts' ? 1 : Infinity;
      const allowance = { kind, subject: relative(top, place) };
      for (const file of names.flatMap((name) => [...filesAt(join(place, name), depth, used)])) {
        const bytes = readFileSync(file);
        const code = codeIn ? codeIn(bytes.toString()) : bytes;
        if (code !== null) yield count(file, allowance, bytes, code);
      }
    }
  }
  // The map grows as it is read, by what each of its files imports in turn.
  for (const [file, allowance] of imported) {
    if (counted.has(file) || relative(top, file).split(sep).includes('node_modules')) continue;
    for (const found of filesAt(file, 0, used)) yield count(found, allowance, readFileSync(found));
  }
}
