import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { FindOperations, ToolDefinition } from '@earendil-works/pi-coding-agent';
import split from 'split2';
import { pi } from './sdk.ts';

// pi would download ripgrep and fd on first use, which fails offline. Both tools run on a bundled ripgrep instead.

async function putRipgrepOnPath(): Promise<void> {
  const folder = dirname((await import('@vscode/ripgrep')).rgPath);
  const path = process.env.PATH?.split(delimiter) ?? [];
  if (!path.includes(folder)) process.env.PATH = [folder, ...path].join(delimiter);
}

/** The pattern is matched here, because ripgrep's own `--glob` would bring back ignored files. */
const findFiles =
  (signal: AbortSignal | undefined): FindOperations['glob'] =>
  async (pattern, cwd, { limit }) => {
    const [{ rgPath }, { Minimatch }] = await Promise.all([import('@vscode/ripgrep'), import('minimatch')]);
    const nocase = pattern === pattern.toLowerCase();
    const wanted = new Minimatch(pattern.replace(/^\.\//, ''), { dot: true, matchBase: true, nocomment: true, nocase });
    const args = ['--no-config', '--files', '--null', '--hidden', '--no-require-git', '--glob=!.git'];
    const ripgrep = spawn(rgPath, args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
    await once(ripgrep, 'spawn');
    const found: string[] = [];
    for await (const file of ripgrep.stdout.pipe(split('\0'))) {
      if (wanted.match(isAbsolute(pattern) ? join(cwd, file) : file)) found.push(join(cwd, file));
      if (found.length === limit || signal?.aborted) break;
    }
    ripgrep.kill();
    ripgrep.stdout.destroy();
    return found.sort();
  };

export function createSearchTools(cwd: string): ToolDefinition[] {
  const grep = pi.createGrepToolDefinition(cwd) as ToolDefinition;
  const find = (signal?: AbortSignal) =>
    pi.createFindToolDefinition(cwd, { operations: { exists: existsSync, glob: findFiles(signal) } }) as ToolDefinition;
  return [
    { ...grep, execute: (...call) => putRipgrepOnPath().then(() => grep.execute(...call)) },
    { ...find(), execute: (callId, input, signal, ...rest) => find(signal).execute(callId, input, signal, ...rest) },
  ];
}
