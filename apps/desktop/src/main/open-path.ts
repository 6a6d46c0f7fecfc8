import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { ZswError } from '@zsw/core/contract/errors';
import { spawn } from '@zsw/core/spawn';
import { shell } from 'electron';
import type { HostLink } from './host-link.ts';

async function openInEditor(path: string, link: HostLink): Promise<void> {
  // An editor's command is often a script, which looks up more programs.
  const { file, args, PATH } = await link.call('host.editor', { path });
  const { env } = await link.login;
  const editor = spawn(file, args, { cwd: homedir(), env: { ...env, PATH }, detached: true, stdio: 'ignore' });
  await once(editor, 'spawn').catch(({ message }: Error) => {
    throw new ZswError('app_unavailable', `The editor did not start: ${message}.`, 'Check the `editor` setting.');
  });
  editor.unref();
}

/** Never by `shell.openPath`: the system would run a script, a .desktop file or an .app that an agent wrote. */
export async function openPath(path: string, where: string, link: HostLink): Promise<void> {
  const found = isAbsolute(path) ? await stat(path).catch(() => null) : null;
  if (!found?.isFile() && !found?.isDirectory()) {
    const remedy = 'It may have been removed, or be part of a patch that is not applied.';
    throw new ZswError('invalid_input', `There is no file or folder at ${path}.`, remedy);
  }
  if (where === 'editor') await openInEditor(path, link);
  else shell.showItemInFolder(path);
}
