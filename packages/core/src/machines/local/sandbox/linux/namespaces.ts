// A run's commands share a user, a network and a process namespace, which one shell holds open. Each command enters
// them and is then confined afresh, in a user namespace of its own, from which that shell is out of reach.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { shellWord } from '../../../../system/command-line.ts';
import { markedEnv } from '../../../../system/processes.ts';
import { SYSTEM_PATH } from '../../../../system/search-path.ts';
import { spawn } from '../../../../system/spawn.ts';
import type { LinuxPrograms } from '../programs.ts';

const OVERLAYFS_MAGIC = 0x794c7630;
const START_LIMIT_SECONDS = 30;

/** Without `upper` it is read-only. */
export interface OverlayMount {
  lower: string;
  upper?: string;
  work?: string;
}

interface NamespaceOptions {
  folder: string;
  shell: string;
  programs: LinuxPrograms;
  mounts: OverlayMount[];
  /** Shell commands that each listen on one port, started in `folder`. */
  listeners: string[];
}

/**
 * The layers are named by links, since no other path could hold a comma or a colon. An overlay that is not `volatile`
 * flushes the whole disk when it goes, and one that is refuses a `work` folder that has been used.
 */
function fstabLine(source: string, { upper }: OverlayMount, at: number): string {
  const layers = upper
    ? `userxattr,volatile,lowerdir=mounts/${at}.lower,upperdir=mounts/${at}.upper,workdir=mounts/${at}.work`
    : `ro,lowerdir=mounts/${at}.lower:mounts/empty`;
  return `${source} mounts/${at} overlay ${layers} 0 0\n`;
}

const holderScript = ({ programs, listeners }: NamespaceOptions): string => `
${listeners.map((listener) => `${listener} </dev/null &>/dev/null &`).join('\n')}
rm -rf mounts/*.work/work
${shellWord(programs.mount)} -ai -T first.fstab 2>/dev/null
until [[ $(</proc/net/sockstat) == *'TCP: inuse ${listeners.length} '* ]]; do
  ((SECONDS < ${START_LIMIT_SECONDS})) || { echo 'socat did not start.' >&2; exit 1; }
  read -rt 0.002
done
echo
while read -r command; do eval "$command" </dev/null &>/dev/null; echo $?; done
`;

export class Namespaces {
  /** Settles once every process in them is gone. */
  readonly ended: Promise<unknown>;
  readonly #options: NamespaceOptions;
  readonly #holder: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string>;
  #pid = 0;
  #mounted: OverlayMount[] = [];

  /** Rejects with what bubblewrap said. */
  static async open(options: NamespaceOptions): Promise<Namespaces> {
    const namespaces = new Namespaces(options);
    await namespaces.#started();
    return namespaces;
  }

  private constructor(options: NamespaceOptions) {
    const { folder, shell, programs, mounts } = options;
    this.#options = options;
    writeFileSync(join(folder, 'hold'), holderScript(options));
    writeFileSync(join(folder, 'first.fstab'), mounts.map((mount, at) => fstabLine('first', mount, at)).join(''));
    const inMounts = (name: string | number): string => join(folder, 'mounts', String(name));
    const args = [
      ...[
        '--unshare-user',
        '--uid',
        '0',
        '--gid',
        '0',
        '--cap-add',
        'ALL',
        '--unshare-net',
        '--unshare-pid',
        '--unshare-ipc',
      ],
      // As the first process, the shell takes no signal from a command, and its end is the end of them all.
      ...['--as-pid-1', '--info-fd', '3', '--dev-bind', '/', '/', '--proc', '/proc'],
      ...['--tmpfs', inMounts(''), '--dir', inMounts('empty')],
      ...mounts.flatMap((mount, at) => [
        ...['--dir', inMounts(at)],
        ...Object.entries(mount).flatMap(([layer, path]) => ['--symlink', path, inMounts(`${at}.${layer}`)]),
      ]),
      ...['--chdir', folder, shell, '--norc', '-p', 'hold'],
    ];
    const env = markedEnv({ PATH: SYSTEM_PATH });
    this.#holder = spawn(programs.bwrap, args, {
      env,
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    this.#holder.stdin.on('error', () => {});
    this.#lines = createInterface(this.#holder.stdout)[Symbol.asyncIterator]();
    this.ended = once(this.#holder, 'close').catch(() => {});
  }

  /** Where an overlay is within the namespaces, or null if the kernel refused it. */
  pathOf(mount: OverlayMount): string | null {
    const { folder, mounts } = this.#options;
    return this.#mounted.includes(mount) ? join(folder, 'mounts', String(mounts.indexOf(mount))) : null;
  }

  /** The words before a program that is to run in them, unconfined. */
  enter(...kinds: ('mount' | 'net' | 'pid')[]): [file: string, ...args: string[]] {
    // Its number may be another process's by now.
    if (this.#holder.exitCode !== null || this.#holder.signalCode) throw new Error("The run's sandbox has ended.");
    const flags = ['user', 'ipc', ...kinds].map((kind) => `--${kind}`);
    return [this.#options.programs.nsenter, `--target=${this.#pid}`, '--preserve-credentials', ...flags];
  }

  /** Shell code, to run in `folder`, that mounts the read-only overlays again: one remembers the files that it has seen. */
  get remount(): string {
    return `${shellWord(this.#options.programs.mount)} -ai -T fresh.fstab 2>/dev/null`;
  }

  /** Has the holder run one line of zsw's own, which spares the host a fork. Gives whether it succeeded. */
  async run(line: string): Promise<boolean> {
    this.#holder.stdin.write(`${line}\n`);
    return (await this.#lines.next()).value === '0';
  }

  /** In each mount namespace but the holder's own. The script is a file, since the path may hold a line break. */
  mountReadOnly(path: string): Promise<boolean> {
    const { folder, programs } = this.#options;
    const name = `protect-${randomUUID()}`;
    const mount = [programs.mount, '--no-mtab', '--bind', '-o', 'ro,nosuid,nodev', path, path].map(shellWord).join(' ');
    const script = `seen=(1)
      for process in /proc/[0-9]*; do
        for other in "\${seen[@]}"; do [ $process/ns/mnt -ef /proc/$other/ns/mnt ] && continue 2; done
        seen+=(\${process#/proc/})
        ${shellWord(programs.nsenter)} --mount=$process/ns/mnt ${mount}
      done`;
    writeFileSync(join(folder, name), script);
    return this.run(`. ./${name}`);
  }

  close(): Promise<unknown> {
    this.#holder.stdin.end();
    return this.ended;
  }

  async #started(): Promise<void> {
    const { folder, mounts } = this.#options;
    const complaint = text(this.#holder.stderr);
    const info = json(this.#holder.stdio[3] as Readable).catch(() => null);
    await once(this.#holder, 'spawn');
    if ((await this.#lines.next()).done) throw new Error((await complaint).trim().split('\n')[0] || 'no reason given');
    this.#pid = ((await info) as { 'child-pid': number })['child-pid'];
    this.#mounted = mounts.filter(
      (_, at) => statfsSync(`/proc/${this.#pid}/root${folder}/mounts/${at}`).type === OVERLAYFS_MAGIC,
    );
    const fresh = this.#mounted
      .filter(({ upper }) => !upper)
      .map((mount) => fstabLine('fresh', mount, mounts.indexOf(mount)));
    writeFileSync(join(folder, 'fresh.fstab'), fresh.join(''));
  }
}
