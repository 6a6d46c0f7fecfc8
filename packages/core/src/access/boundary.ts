import { basename, dirname, join, relative, sep } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { configHomeOf, homeOf, piFolderOf } from '../system/home.ts';
import type { DataPaths } from '../system/paths.ts';
import { foldersDownTo, projectOf } from '../system/project.ts';
import { entryAt, fold, isWithin, mayBeWithin, PROCESS_FOLDER, realPath } from '../system/real-path.ts';
import { readSmallFile } from '../system/small-file.ts';
import type { Overlay, Workspace } from '../system/workspace.ts';
import { credentialStores } from './credentials.ts';
import {
  excludesFileOf,
  type GitLayout,
  layoutOfWorkspace,
  protectRepositoriesBelow,
  readGitLayout,
} from './git-layout.ts';
import { file, folder, type Protection, watchedFile } from './protection.ts';

/** Settings that make zsw or an engine run programs. */
const ENGINE_FOLDERS = ['.pi', '.claude', '.codex', '.opencode', '.zcode'];
const SETTINGS_FOLDERS = ['.zsw', ...ENGINE_FOLDERS];
export const SETTINGS_FILES = ['.mcp.json', 'opencode.json', 'opencode.jsonc', 'zcode.json'];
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

/**
 * How a run's directory holds the engines' settings. They are `ordinary` files in a workspace where nothing loads
 * them, and commands get `copies` where the run's own engine does. In a checkout they are `protected`.
 */
export type SettingsGuard = 'ordinary' | 'copies' | 'protected';

interface Surroundings {
  paths: DataPaths;
  workspace: Workspace | null;
  settings: SettingsGuard;
}

/** Which paths one run may touch. The tool check and the sandbox both take their rules from here. */
export class Boundary {
  readonly cwd: string;
  /** What the run may write: its directory, or all of its workspace. */
  readonly top: string;
  readonly workspace: Workspace | null;
  readonly settings: SettingsGuard;
  readonly #env: Environment;
  readonly #paths: DataPaths;
  readonly #below = new Map<string, Promise<Protection[]>>();
  #inTop: Promise<Protection[]> | undefined;
  #excludes: Promise<string> | undefined;
  #git: Promise<GitLayout | null> | undefined;

  /** `cwd` is a real path. */
  constructor(cwd: string, env: Environment, { paths, workspace, settings }: Surroundings) {
    this.cwd = cwd;
    this.top = workspace?.root ?? cwd;
    this.workspace = workspace;
    this.settings = settings;
    this.#env = env;
    this.#paths = paths;
  }

  /** The top of the user's checkout. */
  get project(): string {
    return this.workspace?.project.root ?? projectOf(this.cwd);
  }

  get state(): string {
    return realPath(this.#paths.state);
  }

  get overlays(): Overlay[] {
    return this.workspace?.overlays ?? [];
  }

  /** Those that a workspace was made from, so that nothing passes on their code. A home folder has too much else. */
  get checkoutsToHide(): string[] {
    const checkouts = this.workspace ? [this.workspace.project.root, this.workspace.source] : [];
    return [...new Set(checkouts)].filter((checkout) => !isWithin(realPath(homeOf(this.#env)), checkout));
  }

  /** A link is left to be guarded as a protected path. */
  get copiedSettings(): string[] {
    const paths = this.settings === 'copies' ? this.#inSettingsPlaces(ENGINE_FOLDERS) : [];
    return paths.filter((path) => entryAt(path)?.isDirectory() ?? true);
  }

  get credentials(): string[] {
    return credentialStores(this.#env);
  }

  get git(): Promise<GitLayout | null> {
    if (this.workspace) return Promise.resolve(layoutOfWorkspace(this.workspace));
    this.#git ??= readGitLayout(this.cwd, this.#env);
    return this.#git;
  }

  /** The text of the user's own list of files for git to ignore, if the run may read it. */
  get excludes(): Promise<string> {
    this.#excludes ??= excludesFileOf(this.project, this.#env).then((path) =>
      this.placeToRead(path) === 'ordinary' ? readSmallFile(path) : '',
    );
    return this.#excludes;
  }

  /** Both methods take a real path. */
  placeToRead(path: string): Place {
    if (PROCESS_FOLDER.test(path)) return 'process';
    return this.credentials.some((each) => mayBeWithin(path, each)) ? 'credentials' : 'ordinary';
  }

  async placeToWrite(path: string): Promise<Place> {
    const secret = this.placeToRead(path);
    if (secret !== 'ordinary') return secret;
    const { state, top } = this;
    const inside = isWithin(path, top);
    if (mayBeWithin(path, state) && !(inside && this.#surroundsRun(state))) return 'host';
    if (!inside) return 'outside';
    const names = fold(relative(top, path)).split(sep);
    if (names.some((name) => (this.settings === 'ordinary' ? name === '.git' : PROTECTED_NAMES.has(name))))
      return 'protected';
    this.#inTop ??= this.protections([top]);
    return (await this.#inTop).some((each) => mayBeWithin(path, each.path)) ? 'protected' : 'ordinary';
  }

  /** Whether commands can be let write a path elsewhere. A workspace lies within zsw's own folder, which must stay shut. */
  mayGrant(path: string): boolean {
    const holdsWorkspace = this.workspace !== null && isWithin(this.state, path);
    return !holdsWorkspace && !this.checkoutsToHide.some((checkout) => isWithin(path, checkout));
  }

  /** Whether a path is outside the run's directory, and is nothing that a permission for commands would leave shut. */
  async isElsewhere(path: string): Promise<boolean> {
    const isOrdinary = (await this.placeToWrite(path)) === 'outside' && (await this.widestFolderFor(path)) === sep;
    return isOrdinary && this.mayGrant(path) && !/^\/(proc|sys|dev|run)(\/|$)/.test(path);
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

  /** The real paths that are protected within these folders. Those that were `granted` may hold other projects. */
  async protections(writable: string[], granted: string[] = []): Promise<Protection[]> {
    const inGranted = granted.flatMap((each) => [...PROTECTED_NAMES].map((name) => file(join(each, name))));
    const below = await Promise.all(granted.map((each) => this.#repositoriesBelow(each)));
    return [...(await this.#namedProtections()), ...inGranted, ...below.flat()]
      .map((protection) => ({ ...protection, path: realPath(protection.path) }))
      .filter(({ path }) => writable.some((each) => isWithin(path, each)) && !this.#surroundsRun(path));
  }

  /** The protected paths at the top of a writable folder that no mount can hold: links, and files that must stay absent. */
  async unmountable(): Promise<string[]> {
    const writable = [this.top, this.cwd, ...((await this.git)?.writable ?? [])];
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
    const holdsProjects = !git || realPath(home) === this.cwd;
    const copied = this.copiedSettings;
    const guarded = (names: string[]): string[] =>
      this.settings === 'ordinary' ? [] : this.#inSettingsPlaces(names).filter((path) => !copied.includes(path));
    return [
      ...guarded(this.settings === 'copies' ? ENGINE_FOLDERS : SETTINGS_FOLDERS).map(folder),
      ...guarded(SETTINGS_FILES).map(watchedFile),
      ...(git?.protections ?? []),
      ...(holdsProjects ? await this.#repositoriesBelow(this.cwd) : []),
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

  /** Engines look for their settings in each folder down to the run's. */
  #inSettingsPlaces(names: string[]): string[] {
    return foldersDownTo(this.cwd, this.top).flatMap((place) => names.map((name) => join(place, name)));
  }

  #repositoriesBelow(place: string): Promise<Protection[]> {
    const found = this.#below.get(place) ?? protectRepositoriesBelow(place);
    this.#below.set(place, found);
    return found;
  }

  /** As the data folder does a worktree. The user chose to work there, so that rule gives way. */
  #surroundsRun(path: string): boolean {
    return path !== this.cwd && isWithin(this.cwd, path);
  }
}
