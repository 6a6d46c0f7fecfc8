import type { ConnectionState, DesktopShell, ShellCommand } from '@zsw/ui/shell';
import { contextBridge, ipcRenderer } from 'electron';
import { type Events, LAUNCH_DIRECTORY_FLAG, type Requests } from './channels.ts';

function request<Name extends keyof Requests>(
  name: Name,
  ...args: Parameters<Requests[Name]>
): Promise<Awaited<ReturnType<Requests[Name]>>> {
  return ipcRenderer.invoke(name, ...args);
}

/** The listener gets the payload alone: Electron's event object would hand the page `ipcRenderer`. */
function listen<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): () => void {
  const forward = (_event: unknown, payload: Events[Name]): void => listener(payload);
  ipcRenderer.on(name, forward);
  return () => void ipcRenderer.off(name, forward);
}

let connection: ConnectionState = 'connecting';
listen('connection', (state) => {
  connection = state;
});
void request('reportConnection');

/** A command that opened the window arrives before the page listens. */
const earlyCommands: ShellCommand[] = [];
const stopKeepingCommands = listen('command', (command) => earlyCommands.push(command));

const launchFlag = process.argv.find((argument) => argument.startsWith(LAUNCH_DIRECTORY_FLAG));

/** Thousands of runs or files cross into the page far faster as one string than as objects. */
interface JsonShell extends Omit<DesktopShell, 'invoke' | 'onFeed'> {
  invoke: Requests['call'];
  onFeed(listener: (json: string) => void): () => void;
}

const jsonShell: JsonShell = {
  platform: process.platform,
  launchDirectory: launchFlag ? decodeURIComponent(launchFlag.slice(LAUNCH_DIRECTORY_FLAG.length)) : null,
  invoke: (name, input) => request('call', name, input),
  onFeed: (listener) => listen('feed', listener),
  onConnection(listener) {
    listener(connection);
    return listen('connection', listener);
  },
  onCommand(listener) {
    stopKeepingCommands();
    for (const command of earlyCommands.splice(0)) listener(command);
    return listen('command', listener);
  },
  pickDirectory: () => request('pickDirectory'),
  takeIncidents: () => request('takeIncidents'),
  openPath: (path, where) => request('openPath', path, where),
  preferences: {
    get: () => request('getPreferences'),
    set: (changes) => request('setPreferences', changes),
  },
};

/** Runs in the page's world, so it can use nothing of this file. */
function expose({ invoke, onFeed, ...rest }: JsonShell): void {
  const zsw: DesktopShell = {
    ...rest,
    invoke: async (name, input) => JSON.parse(await invoke(name, input)),
    onFeed: (listener) => onFeed((json) => listener(JSON.parse(json))),
  };
  Object.assign(globalThis, { zsw });
}

contextBridge.executeInMainWorld({ func: expose, args: [jsonShell] });
