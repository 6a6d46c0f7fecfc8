// Package managers fail when they cannot write their cache, and the user's own is not for a run to change.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../../contract/index.ts';
import { shellWord } from '../../../system/command-line.ts';
import { revisionOf } from '../../../system/files.ts';
import { homeOf } from '../../../system/home.ts';
import { realPath } from '../../../system/real-path.ts';
import { readSmallFile } from '../../../system/small-file.ts';

export interface Cache {
  name: string;
  /** The user's, whether or not it exists. */
  folder: string;
  /** What makes the tool use a folder. */
  variables(folder: string): Environment;
  /** The files at the top of a project that uses it. One of them changes when the project needs more. */
  markers: string[];
  /** Building needs it too, and not only installing. */
  servesBuilds?: true;
  /** The tool would look elsewhere unless it is told, even where the sandbox shows the user's own. */
  mustBeNamed?: true;
}

const INSTALLS = /\b(ci|i|install|add|update|upgrade|sync|dlx|npx|yarn|uv)\b/;
const IS_MAC = process.platform === 'darwin';

/** pnpm keeps its store on the project's file system, and takes each mount of the sandbox for another. */
function pnpmStore(project: string, fallback: string): Cache[] {
  const markers = ['pnpm-lock.yaml', 'pnpm-workspace.yaml'];
  // Elsewhere, npm would warn of a setting that it does not know.
  if (!markers.some((name) => existsSync(join(project, name)))) return [];
  const state = readSmallFile(join(project, 'node_modules/.modules.yaml'));
  const [, versioned] = /^\s*"?storeDir"?: *["']?(.*?)["']?,?\r?$/m.exec(state) ?? [];
  const variables = (folder: string) => ({ npm_config_store_dir: folder, pnpm_config_store_dir: folder });
  return [{ name: 'pnpm', folder: versioned ? dirname(versioned) : fallback, variables, markers, mustBeNamed: true }];
}

/** For a folder that holds programs too, such as corepack's and Playwright's, which must stay in reach. */
const movedIfMissing = (name: string, variable: string, folder: string): Cache => ({
  name,
  folder,
  variables: (moved) => (existsSync(folder) ? {} : { [variable]: moved }),
  markers: [],
});

/** Each comes before those that may lie within it. */
export function cachesOf(env: Environment, project: string): Cache[] {
  const inHome = (path: string): string => join(homeOf(env), path);
  const general = env.XDG_CACHE_HOME || inHome('.cache');
  const native = IS_MAC ? inHome('Library/Caches') : general;
  const pnpmHome = env.PNPM_HOME || join(env.XDG_DATA_HOME || inHome(IS_MAC ? 'Library' : '.local/share'), 'pnpm');
  const goPath = env.GOPATH?.split(':')[0] || inHome('go');
  const cache = (name: string, variable: string, folder: string, ...markers: string[]): Cache => ({
    name,
    folder: env[variable] || folder,
    variables: (moved) => ({ [variable]: moved }),
    markers,
  });
  const forBuilds = (each: Cache): Cache => ({ ...each, servesBuilds: true });
  const gradleFiles = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
  const caches: Cache[] = [
    movedIfMissing('general', 'XDG_CACHE_HOME', general),
    cache('npm', 'npm_config_cache', env.NPM_CONFIG_CACHE || inHome('.npm'), 'package-lock.json'),
    ...pnpmStore(project, join(pnpmHome, 'store')),
    existsSync(join(project, '.yarnrc.yml'))
      ? cache(
          'yarn-berry',
          'YARN_GLOBAL_FOLDER',
          env.XDG_DATA_HOME ? join(env.XDG_DATA_HOME, 'yarn/berry') : inHome('.yarn/berry'),
          'yarn.lock',
        )
      : cache('yarn', 'YARN_CACHE_FOLDER', join(native, IS_MAC ? 'Yarn' : 'yarn'), 'yarn.lock'),
    cache('bun', 'BUN_INSTALL_CACHE_DIR', inHome('.bun/install/cache'), 'bun.lock', 'bun.lockb'),
    cache('pip', 'PIP_CACHE_DIR', join(native, 'pip'), 'pyproject.toml', 'requirements.txt', 'setup.py'),
    cache('uv', 'UV_CACHE_DIR', join(general, 'uv'), 'uv.lock'),
    cache('go-build', 'GOCACHE', join(native, 'go-build')),
    forBuilds(cache('pre-commit', 'PRE_COMMIT_HOME', join(general, 'pre-commit'), '.pre-commit-config.yaml')),
    forBuilds(cache('cargo', 'CARGO_HOME', inHome('.cargo'), 'Cargo.lock', 'Cargo.toml')),
    { ...movedIfMissing('go', 'GOPATH', goPath), folder: join(goPath, 'pkg') },
    forBuilds(cache('go-modules', 'GOMODCACHE', join(goPath, 'pkg/mod'), 'go.sum', 'go.mod')),
    forBuilds(cache('gradle', 'GRADLE_USER_HOME', inHome('.gradle'), ...gradleFiles)),
    forBuilds({
      name: 'maven',
      folder: inHome('.m2'),
      variables: (to) => ({
        MAVEN_USER_HOME: to,
        MAVEN_OPTS: `${env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${to}/repository`.trim(),
      }),
      markers: ['pom.xml'],
    }),
  ];
  return caches.map((each) => ({ ...each, folder: realPath(each.folder, project) }));
}

/** For caches that no overlay shows: the tools are pointed at folders of zsw's, in `own`. */
export const movedCacheVariables = (caches: Cache[], own: string): Environment =>
  Object.assign({}, ...caches.map(({ name, variables }) => variables(join(own, name))));

/**
 * Shell code that gives those folders what the user's have gained since the project last changed. It runs inside the
 * sandbox, and so can neither read a credential nor be led elsewhere by a link.
 */
export function seedMovedCaches(caches: Cache[], own: string, project: string, command: string): string {
  const needed = caches.filter(
    ({ folder, servesBuilds }) => (servesBuilds || INSTALLS.test(command)) && existsSync(folder),
  );
  const steps = needed.flatMap(({ name, folder, markers }) => {
    const marker = markers.map((each) => join(project, each)).find(existsSync);
    if (!marker) return [];
    const [to, stamp] = [shellWord(join(own, name)), shellWord(join(own, `${name}.${revisionOf([marker])}`))];
    const copy = `cp -pRn ${IS_MAC ? '-c' : '--reflink=auto'} ${shellWord(folder)}/. ${to}`;
    return `[ -e ${stamp} ] || { mkdir -p ${to} && ${copy}; : >${stamp}; } 2>/dev/null; `;
  });
  return steps.join('');
}
