import { execFile } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { promisify } from 'node:util';

/** A process that takes TCP connections on a port. */
export interface Listener {
  pid: number;
  port: number;
}

/** How a process was started, as far as it still says. */
export interface Invocation {
  args: string[];
  folder: string;
  /** False if `args` is a line cut at its spaces: a title that the process gave itself, or all that macOS tells. */
  isExact: boolean;
}

/** The local port and the inode of a socket in the state LISTEN. See proc_net(5). */
const LISTENING = /^ *\d+: \w+:(\w{4}) \w+:0000 0A(?: +\S+){5} +(\d+) /gm;

/** A process may end at any moment, and then it has nothing to tell. */
const readProc = (pid: number, name: string): Promise<string> =>
  readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
const followProc = (pid: number, name: string): Promise<string> => readlink(`/proc/${pid}/${name}`).catch(() => '');

async function fromProc(pid: number): Promise<Listener[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const open = new Set(await Promise.all(descriptors.map((name) => followProc(pid, `fd/${name}`))));
  if (!open.values().some((target) => target.startsWith('socket:'))) return [];
  // The tables are those of the process's own network namespace.
  const tables = await Promise.all([readProc(pid, 'net/tcp'), readProc(pid, 'net/tcp6')]);
  return [...tables.join('').matchAll(LISTENING)]
    .filter(([, , inode]) => open.has(`socket:[${inode}]`))
    .map(([, port = '']) => ({ pid, port: Number.parseInt(port, 16) }));
}

/** What a program of the system's prints. Both lsof and ps exit with 1 when a process has gone or nothing matches. */
async function ask(program: 'lsof' | 'ps', args: string[]): Promise<string> {
  const env = { PATH: '/usr/sbin:/usr/bin:/bin', LC_ALL: 'en_US.UTF-8' };
  const { stdout = '' } = await promisify(execFile)(program, args, { env }).catch((error) => error);
  return stdout;
}

/** As macOS has to be asked. With `-F`, a line `pPID` is followed by a line `nADDRESS:PORT` for each socket. */
export async function listenersFromLsof(pids: number[]): Promise<Listener[]> {
  const fields = await ask('lsof', ['-a', '-nP', '-p', pids.join(), '-iTCP', '-sTCP:LISTEN', '-Fpn']);
  return fields.split(/^p/m).flatMap((ofOne) =>
    Array.from(ofOne.matchAll(/^n.*:(\d+)$/gm), ([, port]) => ({
      pid: Number.parseInt(ofOne, 10),
      port: Number(port),
    })),
  );
}

export async function listenersAmong(pids: number[]): Promise<Listener[]> {
  if (pids.length === 0) return [];
  return process.platform === 'linux' ? (await Promise.all(pids.map(fromProc))).flat() : listenersFromLsof(pids);
}

export async function invocationFromPs(pid: number): Promise<Invocation> {
  const [line, fields] = await Promise.all([
    ask('ps', ['-ww', '-o', 'args=', '-p', String(pid)]),
    ask('lsof', ['-a', '-p', String(pid), '-d', 'cwd', '-Fn']),
  ]);
  return { args: line.trim().split(' '), folder: /^n(.*)$/m.exec(fields)?.[1] ?? '', isExact: false };
}

export async function invocationOf(pid: number): Promise<Invocation> {
  if (process.platform !== 'linux') return invocationFromPs(pid);
  const [line, folder] = await Promise.all([readProc(pid, 'cmdline'), followProc(pid, 'cwd')]);
  // A title is written over the arguments, and the room that is left is filled with NULs.
  const [first = '', ...others] = line.replace(/\0+$/, '').split('\0');
  const isTitle = others.length === 0 && (line.endsWith('\0\0') || (first.includes(' ') && !first.startsWith('/')));
  return { args: isTitle ? first.trim().split(' ') : [first, ...others], folder, isExact: !isTitle };
}
