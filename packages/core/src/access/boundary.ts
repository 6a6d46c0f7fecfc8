import { basename, dirname, join, relative, sep } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { configHomeOf, homeOf, piFolderOf } from '../system/home.ts';
import type { DataPaths } from '../system/paths.ts';
import { credentialStores } from './credentials.ts';
import { type GitLayout, protectRepositoriesBelow, readGitLayout } from './git-layout.ts';
import { file, folder, type Protection, watchedFile } from './protection.ts';
import { entryAt, fold, isWithin, mayBeWithin, PROCESS_FOLDER, realPath } from './real-path.ts';

/** Settings that make zsw or an engine run programs. */
const SETTINGS_FOLDERS = ['.zsw', '.pi', '.claude', '.codex', '.opencode', '.zcode'];
const SETTINGS_FILES = ['.mcp.json', 'opencode.json', 'opencode.jsonc', 'zcode.json'];
const PROTECTED_NAMES = new Set(['.git', ...SETTINGS_FOLDERS, ...SETTINGS_FILES]);

/** What runs at the user's next login or in their next shell. */
const START_UP_FILES = [
  '.profile',
  '.bashrc',
  '.bash_profile',
  '.bash_login',
  '.zshenv',
  '.zprofile',
  '.zshrc',
  '.zlogin',
];
const START_UP_FOLDERS = process.platform === 'darwin' ? ['.local/bin', 'Library/LaunchAgents'] : ['.local/bin'];
const START_UP_IN_CONFIG_HOME = ['autostart', 'systemd', 'fish', 'git', 'opencode'];

export type Place = 'ordinary' | 'outside' | 'protected' | 'credentials' | 'host' | 'process';

/** Which paths one run may touch. The tool check and the sandbox both take their rules from here. */
export class Boundary {
  readonly cwd: string;
  readonly #env: Environment;
  readonly #paths: DataPaths;
  #below: Promise<Protection[]> | undefined;
  #inCwd: Promise<Protection[]> | undefined;
  #git: Promise<GitLayout | null> | undefined;

  constructor(cwd: string, env: Environment, paths: DataPaths) {
    this.cwd = realPath(cwd);
    this.#env = env;
    this.#paths = paths;
  }

  get credentials(): string[] {
    return credentialStores(this.#env);
  }

  get git(): Promise<GitLayout | null> {
    this.#git ??= readGitLayout(this.cwd, this.#env, (path) => this.placeToRead(path) === 'ordinary');
    return this.#git;
  }

  /** Both methods take a real path. */
  placeToRead(path: string): Place {
    if (PROCESS_FOLDER.test(path)) return 'process';
    return this.credentials.some((each) => mayBeWithin(path, each)) ? 'credentials' : 'ordinary';
  }

  async placeToWrite(path: string): Promise<Place> {
    const secret = this.placeToRead(path);
    if (secret !== 'ordinary') return secret;
    const state = realPath(this.#paths.state);
    const inside = isWithin(path, this.cwd);
    if (mayBeWithin(path, state) && !(inside && this.#surroundsRun(state))) return 'host';
    if (!inside) return 'outside';
    const names = fold(relative(this.cwd, path)).split(sep);
    if (names.some((name) => PROTECTED_NAMES.has(name))) return 'protected';
    this.#inCwd ??= this.protections([this.cwd]);
    return (await this.#inCwd).some((each) => mayBeWithin(path, each.path)) ? 'protected' : 'ordinary';
  }

  /** The widest folder whose permission covers a path: the innermost protected place or credentials that hold it. */
  async widestFolderFor(path: string): Promise<string> {
    const guarded = [...this.credentials, ...(await this.protections([sep])).map((each) => each.path)].map(fold);
    let place = path;
    while (place !== sep && !guarded.includes(fold(place)) && !PROTECTED_NAMES.has(fold(basename(place))))
      place = dirname(place);
    return place;
  }

  /** What a search of this folder would come upon and must not read. */
  secretBelow(path: string): string | undefined {
    return [...this.credentials, '/proc'].find((each) => mayBeWithin(each, path) && entryAt(each));
  }

  /** The real paths that are protected within these folders. */
  async protections(writable: string[]): Promise<Protection[]> {
    return (await this.#namedProtections())
      .map((protection) => ({ ...protection, path: realPath(protection.path) }))
      .filter(({ path }) => writable.some((each) => isWithin(path, each)) && !this.#surroundsRun(path));
  }

  /** The protected paths at the top of a writable folder that no mount can hold: links, and files that must stay absent. */
  async unmountable(): Promise<string[]> {
    const writable = [this.cwd, ...((await this.git)?.writable ?? [])];
    return (await this.#namedProtections())
      .filter(({ path }) => writable.includes(realPath(dirname(path))))
      .filter(({ path, staysAbsent }) => staysAbsent || entryAt(path)?.isSymbolicLink())
      .map(({ path }) => path);
  }

  async #namedProtections(): Promise<Protection[]> {
    const home = homeOf(this.#env);
    const configHome = configHomeOf(this.#env);
    const { root, state, settings } = this.#paths;
    const git = await this.git;
    if (!git || realPath(home) === this.cwd) this.#below ??= protectRepositoriesBelow(this.cwd);
    return [
      ...SETTINGS_FOLDERS.map((name) => folder(join(this.cwd, name))),
      ...SETTINGS_FILES.map((name) => watchedFile(join(this.cwd, name))),
      ...(git?.protections ?? []),
      ...((await this.#below) ?? []),
      ...(realPath(root) === this.cwd ? [file(settings, '')] : [folder(root), file(settings)]),
      folder(state),
      file(piFolderOf(this.#env)),
      folder(join(home, '.ssh')),
      file(join(home, '.gitconfig'), ''),
      ...START_UP_FILES.map((name) => watchedFile(join(home, name))),
      ...START_UP_FOLDERS.map((name) => folder(join(home, name))),
      ...START_UP_IN_CONFIG_HOME.map((name) => folder(join(configHome, name))),
    ];
  }

  /** As the data folder does a worktree. The user chose to work there, so that rule gives way. */
  #surroundsRun(path: string): boolean {
    return path !== this.cwd && isWithin(this.cwd, path);
  }
}
