import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { app, dialog, type MenuItemConstructorOptions, type MessageBoxOptions } from 'electron';
import { linkCommand } from './link-command.ts';
import type { Login } from './login.ts';
import type { Words } from './words.ts';

function install(words: Words, { env }: Login): MessageBoxOptions {
  const link = join(homedir(), '.local/bin/zsw');
  const failed = (detail: string): MessageBoxOptions => ({ type: 'error', message: words.commandFailed, detail });
  try {
    if (!linkCommand(join(process.resourcesPath, 'bin/zsw'), link)) return failed(words.commandTaken(link));
  } catch (error) {
    return failed((error as Error).message);
  }
  const isOnPath = env.PATH?.split(delimiter).includes(dirname(link));
  return { message: words.commandInstalled(link), detail: isOnPath ? '' : words.addToPath(dirname(link)) };
}

/** Puts the packaged app's `zsw` command on the user's PATH. */
export const installCommandItem = (words: Words, login: Promise<Login>): MenuItemConstructorOptions => ({
  id: 'install-command',
  label: words.installCommand,
  visible: app.isPackaged && process.platform !== 'win32',
  click: async () => dialog.showMessageBox(install(words, await login)),
});
