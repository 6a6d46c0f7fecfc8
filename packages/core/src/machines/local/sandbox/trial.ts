import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isOverlaid } from './overlays.ts';
import type { Sandbox, SandboxOptions, SandboxRules } from './sandbox.ts';

const TIMEOUT_MS = 30_000;

export interface Trial {
  /** Why there can be no sandbox. */
  problem: string | null;
  canOverlay: boolean;
}

/** Runs one command in a sandbox that has an overlay, all within `place`. */
export async function trySandbox(
  place: string,
  open: (options: Pick<SandboxOptions, 'env' | 'overlays'>) => Promise<Sandbox>,
): Promise<Trial> {
  const at = (name: string): string => join(place, name);
  const overlay = { path: at('path'), lower: at('lower'), upper: at('upper'), work: at('work') };
  const paths = { writable: [], protected: [], unreadable: [], readable: [], socketFolders: [], closedPorts: [] };
  const rules: SandboxRules = { ...paths, cwd: place, substitutes: [], redirects: [], openNetwork: false };
  const env = { HOME: place };
  let sandbox: Sandbox | undefined;
  try {
    for (const folder of Object.values(overlay)) mkdirSync(folder, { recursive: true });
    sandbox = await open({ env, overlays: [overlay] });
    const launch = await sandbox.wrap('true', 'true', env, rules);
    await promisify(execFile)(launch.file, launch.args, { env: launch.env, cwd: '/', timeout: TIMEOUT_MS });
    // One that the kernel refused has been made a copy by now.
    return { problem: null, canOverlay: process.platform === 'linux' && isOverlaid(overlay) };
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    const reason = (stderr ?? message).trim().split('\n')[0] || 'no reason given';
    return { problem: `It failed to start (${reason}).`, canOverlay: false };
  } finally {
    await sandbox?.close();
  }
}
