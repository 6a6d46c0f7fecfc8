import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../../contract/index.ts';
import { namesIn } from '../../../system/folders.ts';
import { findOnPath } from '../../../system/search-path.ts';
import { readSmallFile } from '../../../system/small-file.ts';
import type { Workspace } from '../../../system/workspace.ts';
import { environmentKeptFor } from './dependencies/python.ts';
import { isAsInSource } from './dependencies/times.ts';

/** Shell lines for a project's settings. */
interface Commands {
  setup?: string;
  check?: string;
  dev?: string;
}

export interface Toolchain extends Commands {
  name: 'npm' | 'pnpm' | 'Yarn' | 'Bun' | 'Python' | 'Cargo' | 'Go' | 'Maven' | 'Gradle';
  /** From the top of the checkout, which is the empty string. The commands run there. */
  folder: string;
  /** False if its dependencies are missing. A tool that fetches them as it builds is always installed. */
  isInstalled: boolean;
  /** In `folder`, for a tool that does not follow a change to it by itself. */
  lockFile?: string;
}

/** The commands run at the top of the checkout. `setup` installs only what is not installed. */
export interface ProjectInspection extends Commands {
  toolchains: Toolchain[];
}

interface Folder {
  path: string;
  names: string[];
  has(...paths: string[]): boolean;
  /** Empty if there is no such file. */
  read(name: string): string;
}

type Detector = (folder: Folder, env: Environment) => Omit<Toolchain, 'folder'> | null;

const Names = z.record(z.string(), z.string()).catch({});
const Manifest = z.object({
  packageManager: z.string().catch(''),
  workspaces: z.unknown().optional(),
  scripts: Names,
  dependencies: Names,
  devDependencies: Names,
});

function readManifest(folder: Folder): z.output<typeof Manifest> | null {
  try {
    return Manifest.parse(JSON.parse(folder.read('package.json').trim()));
  } catch {
    return null;
  }
}

const PACKAGE_MANAGERS = [
  { name: 'pnpm', program: 'pnpm', locks: ['pnpm-lock.yaml'], install: 'install --frozen-lockfile' },
  { name: 'Yarn', program: 'yarn', locks: ['yarn.lock'], install: 'install --frozen-lockfile' },
  { name: 'Bun', program: 'bun', locks: ['bun.lock', 'bun.lockb'], install: 'install --frozen-lockfile' },
  { name: 'npm', program: 'npm', locks: ['package-lock.json', 'npm-shrinkwrap.json'], install: 'ci' },
] as const;

const node: Detector = (folder) => {
  const manifest = readManifest(folder);
  if (!manifest) return null;
  const { packageManager, workspaces, scripts, dependencies, devDependencies } = manifest;
  const { name, program, locks, install } =
    PACKAGE_MANAGERS.find(({ program }) => packageManager.startsWith(`${program}@`)) ??
    PACKAGE_MANAGERS.find(({ locks }) => folder.has(...locks)) ??
    PACKAGE_MANAGERS[3];
  const isModernYarn = name === 'Yarn' && folder.read('yarn.lock').includes('__metadata:');
  const exactly = isModernYarn ? 'install --immutable' : install;
  const needsNothing =
    !workspaces &&
    !folder.has('pnpm-workspace.yaml') &&
    Object.keys({ ...dependencies, ...devDependencies }).length === 0;
  const run = (...names: string[]): string | undefined => {
    // `npm init` writes a test script that only fails.
    const script = names.find((name) => scripts[name] && !scripts[name].includes('no test specified'));
    return script && `${program} ${script === 'test' && name !== 'Bun' ? script : `run ${script}`}`;
  };
  return {
    name,
    lockFile: locks.find((lock) => folder.has(lock)),
    isInstalled: needsNothing || folder.has('node_modules', '.pnp.cjs'),
    setup: `${program} ${folder.has(...locks) ? exactly : 'install'}`,
    check: run('test', 'check', 'build'),
    dev: run('dev', 'start', 'serve'),
  };
};

const python: Detector = (folder, env) => {
  const descriptions = ['pyproject.toml', 'setup.py', 'requirements.txt', 'Pipfile'];
  if (!folder.has(...descriptions)) return null;
  const venv = folder.names.find((name) => /^[\w.-]+$/.test(name) && folder.has(join(name, 'pyvenv.cfg')));
  const isActive = Boolean(env.VIRTUAL_ENV || env.CONDA_PREFIX);
  const described = (interpreter: string, setup: string, isInstalled: boolean): ReturnType<Detector> => {
    const usesPytest =
      folder.has('pytest.ini', 'conftest.py', 'tests/conftest.py') ||
      [...descriptions, 'setup.cfg', 'tox.ini', 'requirements-dev.txt'].some((name) =>
        /pytest/.test(folder.read(name)),
      );
    const isDjango = folder.has('manage.py');
    const test = usesPytest ? '-m pytest' : isDjango ? 'manage.py test' : '-m unittest';
    const dev = isDjango ? `${interpreter} manage.py runserver` : undefined;
    return { name: 'Python', isInstalled, setup, check: `${interpreter} ${test}`, dev };
  };

  // pip may have made the environment of a project whose authors use another tool.
  const uses = (program: string, file: string): boolean => folder.has(file) && (!venv || !!findOnPath(program, env));
  if (uses('uv', 'uv.lock')) return described('uv run python', 'uv sync', Boolean(venv));
  const hasEnvironment = Boolean(venv || isActive || environmentKeptFor(folder.path, env));
  if (uses('poetry', 'poetry.lock')) return described('poetry run python', 'poetry install', hasEnvironment);
  if (uses('pipenv', 'Pipfile')) return described('pipenv run python', 'pipenv install --dev', hasEnvironment);
  const requirements = folder.has('requirements.txt') ? '-r requirements.txt' : '-e .';
  return described(
    isActive && !venv ? 'python' : `${venv ?? '.venv'}/bin/python`,
    `python3 -m venv .venv && .venv/bin/pip install ${requirements}`,
    hasEnvironment,
  );
};

const cargo: Detector = (folder) =>
  folder.has('Cargo.toml') ? { name: 'Cargo', isInstalled: true, check: 'cargo test' } : null;

const go: Detector = (folder) =>
  folder.has('go.mod') ? { name: 'Go', isInstalled: true, check: 'go test ./...' } : null;

const maven: Detector = (folder) =>
  folder.has('pom.xml')
    ? { name: 'Maven', isInstalled: true, check: `${folder.has('mvnw') ? './mvnw' : 'mvn'} test` }
    : null;

const gradle: Detector = (folder) =>
  folder.has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts')
    ? { name: 'Gradle', isInstalled: true, check: `${folder.has('gradlew') ? './gradlew' : 'gradle'} test` }
    : null;

function openFolder(path: string): Folder {
  return {
    path,
    names: namesIn(path),
    has: (...paths) => paths.some((inner) => existsSync(join(path, inner))),
    read: (name) => readSmallFile(join(path, name)),
  };
}

function toolchainsIn(root: string, name: string, env: Environment): Toolchain[] {
  const folder = openFolder(join(root, name));
  return [node, python, cargo, go, maven, gradle].flatMap((detect) => {
    const found = detect(folder, env);
    return found ? { ...found, folder: name } : [];
  });
}

function linesOf(toolchains: Toolchain[], command: keyof Commands): string[] {
  return toolchains.flatMap(({ folder, [command]: line }) =>
    line ? (folder ? `(cd ${folder} && ${line})` : line) : [],
  );
}

/**
 * Reads which toolchains a checkout uses, and runs nothing. They are those at its top or, if there is none, those of
 * the folders just below, such as `backend` and `frontend`. `env` shows whether a Python environment is active.
 */
export function inspectProject(root: string, env: Environment = {}): ProjectInspection {
  const atTop = toolchainsIn(root, '', env);
  // A name goes into a command line, so it must be one that needs no quotes.
  const below = (): string[] => namesIn(root).filter((name) => /^\w[\w.-]*$/.test(name));
  const toolchains = atTop.length > 0 ? atTop : below().flatMap((name) => toolchainsIn(root, name, env));
  const missing = toolchains.filter(({ isInstalled }) => !isInstalled);
  return {
    toolchains,
    setup: linesOf(missing, 'setup').join(' && ') || undefined,
    check: linesOf(toolchains, 'check').join(' && ') || undefined,
    dev: linesOf(toolchains, 'dev')[0],
  };
}

/** For a workspace of a project that has no `setup`. Empty if the checkout is installed, or its source by now. */
export function warnOfMissingInstall({ project, source }: Workspace, env: Environment): string[] {
  const { toolchains, setup } = inspectProject(project.root, env);
  if (!setup || !inspectProject(source, env).setup) return [];
  const names = new Set(toolchains.filter(({ isInstalled }) => !isInstalled).map(({ name }) => name));
  return [
    `The checkout's ${[...names].join(', ')} dependencies are not installed, so the worktree has none either. ` +
      `Run \`${setup}\` in the checkout, or put "setup": ${JSON.stringify(setup)} in .zsw/config.json.`,
  ];
}

/** The command that installs what a workspace's lock files ask for, if they are not those of its source. */
export function installForChangedLocks(workspace: Workspace, env: Environment): string | undefined {
  const changed = inspectProject(workspace.root, env).toolchains.filter(
    ({ folder, lockFile }) => lockFile && !isAsInSource(workspace, join(folder, lockFile)),
  );
  // Left to itself, npm would ask for the network even with every package in its cache.
  const quiet = changed.map((each) =>
    each.name === 'npm' ? { ...each, setup: `${each.setup} --no-audit --prefer-offline` } : each,
  );
  return linesOf(quiet, 'setup').join(' && ') || undefined;
}
