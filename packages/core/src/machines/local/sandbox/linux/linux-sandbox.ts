import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Duplex } from 'node:stream';
import type { Environment } from '../../../../contract/index.ts';
import { shellWord } from '../../../../system/command-line.ts';
import { homeOf } from '../../../../system/home.ts';
import type { Launch } from '../../../../system/node.ts';
import { shippedPath } from '../../../../system/paths.ts';
import { markedEnv } from '../../../../system/processes.ts';
import { entryAt, isWithin, realPath } from '../../../../system/real-path.ts';
import { spawn } from '../../../../system/spawn.ts';
import type { Overlay } from '../../../../system/workspace.ts';
import { isOverlaid, replaceOverlay } from '../overlays.ts';
import type { LinuxPrograms } from '../programs.ts';
import type { Sandbox, SandboxOptions, SandboxRules } from '../sandbox.ts';
import { CacheLayers } from './cache-layers.ts';
import { connectCommand, divertPorts, listenersFor, servicePorts } from './loopback.ts';
import { arrange, type Mount, mountArguments, mountAround, type Shown, sourceOf } from './mounts.ts';
import { Namespaces, type OverlayMount } from './namespaces.ts';
import { PrivateTmp, TMP } from './private-tmp.ts';
import { DISKS_IN_RUN, foldersToOverlay, listeningSockets } from './sockets.ts';

/** The programs that build the sandbox would obey these, and they may name a folder that the run can write. */
const STEERS_THE_LOADER = /^(LD_|GCONV_PATH$|LOCPATH$)/;
/** With no powers at all, root may still write these. */
const KERNEL_SETTINGS = ['/proc/sys', '/proc/sysrq-trigger'].flatMap((path) => ['--ro-bind-try', path, path]);
/** In /run, which commands see nothing else of. */
const SOCKET_FILTER = '/run/zsw-socket-filter';

export interface LinuxOptions extends SandboxOptions {
  linux: LinuxPrograms;
  /** The program that runs another with Unix sockets blocked. */
  socketFilter: string;
}

interface Layers {
  views: OverlayMount[];
  caches: CacheLayers;
  /** By where each is shown. */
  overlays: Map<string, OverlayMount>;
}

export class LinuxSandbox implements Sandbox {
  reachesServices = false;
  readonly #options: LinuxOptions;
  readonly #namespaces: Namespaces;
  readonly #layers: Layers;
  readonly #tmp: PrivateTmp;
  /** The machine's folders, as read-only overlays show them. */
  readonly #views: Shown[];
  readonly #caches: Shown[];
  #diverted = { ports: '', done: Promise.resolve(true) };
  #commands = 0;

  static async open(options: LinuxOptions): Promise<LinuxSandbox> {
    const { folder, programs, linux } = options;
    const overlays = options.overlays.filter(isOverlaid);
    const listeners = listenersFor(folder, programs.shell, linux);
    const layers = {
      views: foldersToOverlay().map((lower) => ({ lower })),
      overlays: new Map(overlays.map(({ path, ...mount }) => [path, mount])),
      caches: new CacheLayers(options),
    };
    const mounts = [...layers.views, ...layers.caches.mounts, ...layers.overlays.values()];
    const opening = Namespaces.open({ folder, shell: programs.shell, programs: linux, mounts, listeners });
    void Promise.allSettled([opening.then(({ ended }) => ended)]).then(() => layers.caches.release());
    const sandbox = new LinuxSandbox(options, await opening, layers);
    const refused = overlays.filter((overlay) => !sandbox.#pathOf(overlay));
    await Promise.all(refused.map((overlay) => sandbox.copyOverlay(overlay))).catch(async (error) => {
      await sandbox.#namespaces.close();
      throw error;
    });
    return sandbox;
  }

  private constructor(options: LinuxOptions, namespaces: Namespaces, layers: Layers) {
    const shown = (kind: Shown['kind'], mounts: OverlayMount[]): Shown[] =>
      mounts.flatMap((mount) => {
        const source = namespaces.pathOf(mount);
        return source ? { kind, path: mount.lower, source } : [];
      });
    this.#options = options;
    this.#namespaces = namespaces;
    this.#layers = layers;
    this.#tmp = new PrivateTmp(join(options.folder, 'slash-tmp'));
    this.#views = shown('read-only', layers.views);
    this.#caches = shown('writable', layers.caches.mounts);
    writeFileSync(join(options.folder, 'empty'), '');
  }

  get privateFolders(): string[] {
    return [this.#tmp.folder];
  }

  async wrap(script: string, command: string, env: Environment, rules: SandboxRules): Promise<Launch> {
    const { folder, programs, linux, gateway, socketFilter } = this.#options;
    if (!rules.openNetwork) await this.#divertServices(rules.closedPorts);
    const { variables, seeding } = this.#layers.caches.preparationFor(
      command,
      this.#caches.map(({ path }) => path),
    );
    const all = Object.entries({ ...env, ...variables, ...(!rules.openNetwork && gateway.variables) });
    // Before Linux 5.11 no overlay hides the user's sockets, and with the network open nothing hides the nameless ones.
    const blocksSockets = rules.openNetwork || this.#views.length === 0;
    const args = [
      ...['--new-session', '--unshare-user', '--uid', String(process.getuid?.()), '--gid', String(process.getgid?.())],
      // In a user namespace of its own a command could undo the mounts. The filter forbids one too, once it has made its own.
      ...['--cap-drop', 'ALL', ...(blocksSockets ? ['--cap-add', 'CAP_SETFCAP'] : ['--disable-userns'])],
      ...mountArguments(
        this.#mountsFor(command, env, rules, blocksSockets ? socketFilter : null),
        join(folder, 'empty'),
      ),
      ...['--dev', '/dev', '--proc', '/proc', ...(blocksSockets ? [] : KERNEL_SETTINGS), '--chdir', rules.cwd],
      ...all.filter(([name]) => STEERS_THE_LOADER.test(name)).flatMap(([name, value]) => ['--setenv', name, value]),
    ];
    // In files, so that no `pkill -f` of the run's finds its words in these processes.
    const name = `command-${++this.#commands}`;
    const program = [...(blocksSockets ? [SOCKET_FILTER] : []), programs.shell, '-c', seeding + script]
      .map(shellWord)
      .join(' ');
    // This shell stays outside and outlives its child. The namespaces could not end until another had collected that.
    const start = `trap : TERM; cd ${shellWord(folder)} || exit
      ${this.#namespaces.remount}
      ${shellWord(linux.bwrap)} --args 9 ${program} 9<${name}.args; exit`;
    writeFileSync(join(folder, `${name}.args`), args.map((arg) => `${arg}\0`).join(''));
    writeFileSync(join(folder, name), start);
    const [file, ...entering] = this.#namespaces.enter('mount', 'pid', ...(rules.openNetwork ? [] : ['net' as const]));
    return {
      file,
      args: [...entering, '--no-fork', linux.unshare, '--mount', '/bin/sh', join(folder, name)],
      env: Object.fromEntries(all.filter(([name]) => !STEERS_THE_LOADER.test(name))),
    };
  }

  privateFile(path: string): string | null {
    return this.#tmp.fileAt(path);
  }

  protect(path: string): void {
    void this.#namespaces.mountReadOnly(path);
  }

  connect(port: number): Duplex {
    const [file, ...entering] = this.#namespaces.enter('net', 'pid');
    const args = [...entering, '/bin/sh', '-c', connectCommand(this.#options.linux.socat, port)];
    const child = spawn(file, args, { env: markedEnv({}), cwd: '/', stdio: ['pipe', 'pipe', 'ignore'] });
    const stream = Duplex.from({ readable: child.stdout, writable: child.stdin });
    child.on('error', (error) => stream.destroy(error));
    return stream;
  }

  copyOverlay(overlay: Overlay): Promise<void> {
    const mounted = this.#pathOf(overlay);
    return mounted
      ? replaceOverlay(overlay, [mounted], this.#namespaces.enter('mount'))
      : replaceOverlay(overlay, [overlay.lower, overlay.upper]);
  }

  async close(): Promise<void> {
    await this.#namespaces.close();
    await this.#options.onClosed();
  }

  #pathOf({ path }: Overlay): string | null {
    const mount = this.#layers.overlays.get(path);
    return mount ? this.#namespaces.pathOf(mount) : null;
  }

  async #divertServices(closed: number[]): Promise<void> {
    const { nft } = this.#options.linux;
    const ports = nft ? (await servicePorts()).filter((port) => !closed.includes(port)) : [];
    if (nft && ports.join() !== this.#diverted.ports)
      this.#diverted = { ports: ports.join(), done: this.#namespaces.run(divertPorts(nft, ports)) };
    this.reachesServices = !!nft && (await this.#diverted.done);
  }

  #mountsFor(command: string, env: Environment, rules: SandboxRules, socketFilter: string | null): Mount[] {
    const { folder, cacheFolder, overlays, programs } = this.#options;
    const readOnly = (path: string): Mount => {
      const view = this.#views.find((each) => isWithin(path, each.path));
      return { kind: 'read-only', path, source: view ? sourceOf(view, path) : path };
    };
    const writable = (path: string): Mount => ({ kind: 'writable', path, source: path });
    const mayWrite = (path: string): boolean => rules.writable.some((each) => isWithin(path, each));
    this.#tmp.show([rules.cwd, realPath(homeOf(env)), cacheFolder, programs.shell, shippedPath(''), ...rules.readable]);
    this.#tmp.bringNamedIn([command, ...Object.values(env)].join('\n'), rules.unreadable);

    const mounts = arrange([
      { kind: 'read-only', path: '/', source: '/' },
      ...this.#views.filter(({ path }) => !isWithin(path, TMP)),
      { kind: 'private', path: TMP, source: this.#tmp.folder },
      { kind: 'hidden', path: '/run' },
      ...neededInRun(env).map((path): Mount => {
        const target = realPath(path);
        return target === path ? readOnly(path) : { kind: 'link', path, target };
      }),
      ...[...this.#tmp.shown].filter(entryAt).map(readOnly),
      ...this.#caches,
      ...[...(mayWrite(rules.cwd) ? [] : [rules.cwd]), ...rules.readable].map(readOnly),
      ...[...rules.writable, cacheFolder].map(writable),
      ...overlays.filter(isOverlaid).flatMap((overlay): Mount | [] => {
        const source = this.#pathOf(overlay);
        return source ? { kind: mayWrite(overlay.path) ? 'writable' : 'read-only', path: overlay.path, source } : [];
      }),
      ...rules.protected.map((path): Mount => ({ kind: 'protected', path })),
      ...rules.substitutes.map(
        ({ isWritable, ...paths }): Mount => ({ kind: isWritable ? 'writable' : 'read-only', ...paths }),
      ),
      ...rules.redirects.map((redirect): Mount => ({ kind: 'redirected', ...redirect })),
      ...rules.unreadable.map((path): Mount => ({ kind: 'hidden', path })),
      ...(socketFilter ? [{ kind: 'read-only', path: SOCKET_FILTER, source: socketFilter } as const] : []),
    ]);
    const isExposed = (path: string): boolean => {
      const around = mountAround(mounts, path);
      return !!around && 'source' in around && !isWithin(around.source, folder);
    };
    const sockets = listeningSockets(rules.cwd).filter(isExposed);
    return [...mounts, ...sockets.map((path): Mount => ({ kind: 'hidden', path }))];
  }
}

/** /run is mostly sockets. But some systems keep their programs or their name server's address there. */
function neededInRun(env: Environment): string[] {
  const paths = [DISKS_IN_RUN, realPath('/etc/resolv.conf'), ...(env.PATH ?? '').split(delimiter)];
  return [...new Set(paths)].filter((path) => path.startsWith('/run/') && entryAt(path));
}
