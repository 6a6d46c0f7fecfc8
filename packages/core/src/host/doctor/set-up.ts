import { existsSync } from 'node:fs';
import { mkdtemp, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { route } from '../../agents/index.ts';
import { type Check, type EngineStatus, type Environment, toFailure } from '../../contract/index.ts';
import { git, INSTALL_GIT, OLDEST_GIT } from '../../system/git.ts';
import type { Services } from '../services.ts';
import { checkSandbox, type Finding, fine, warning } from './findings.ts';

const LOW_DISK_BYTES = 1024 ** 3;

/** `whenThrown` is how much it matters if looking fails. */
function check(name: string, whenThrown: Check['state'], look: () => Finding | Promise<Finding>): Promise<Check> {
  return Promise.try(look).then(
    (finding) => ({ name, ...finding }),
    (error) => {
      const { message, remedy } = toFailure(error);
      return { name, state: whenThrown, message, remedy };
    },
  );
}

function checkSettings({ store: { settings }, engines }: Services): Finding {
  settings.read();
  const stray = engines.straySettings;
  if (stray) return warning(stray.message, stray.remedy);
  return fine(existsSync(settings.file) ? settings.file : `The defaults, as there is no ${settings.file}`);
}

async function checkDataFolder({ store: { paths } }: Services): Promise<Finding> {
  try {
    await rm(await mkdtemp(join(paths.state, 'check-')), { recursive: true });
  } catch (error) {
    const message = `zsw cannot write in ${paths.state} (${(error as NodeJS.ErrnoException).code}).`;
    return { state: 'failed', message, remedy: 'Make it writable, or set ZSW_ROOT to another folder.' };
  }
  const [{ mode }, { bavail, bsize }] = await Promise.all([stat(paths.state), statfs(paths.state)]);
  if (process.platform !== 'win32' && mode & 0o077) {
    return warning(`Other users can look into ${paths.state}.`, 'Set its mode to 700 with chmod.');
  }
  if (bavail * bsize >= LOW_DISK_BYTES) return fine(paths.root);
  return warning(`The disk that holds ${paths.root} has under 1 GB free.`, 'Free some space: `zsw clean` can help.');
}

/** Agents work without git, though not in worktrees. */
async function checkGit(env: Environment): Promise<Finding> {
  const { text } = await git(['version'], { cwd: '/', env });
  const [version = '0'] = /\d+(\.\d+)+/.exec(text) ?? [];
  if (version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) >= 0) return fine(version);
  return warning(`git ${version} is too old to apply patches.`, INSTALL_GIT);
}

function engineFinding({ version, program, problem, login }: EngineStatus, isDefault: boolean): Finding {
  if (problem)
    return { ...warning(problem.message, problem.remedy), ...(!isDefault && !program && { state: 'absent' }) };
  const found = [version, program ?? 'bundled'].filter(Boolean).join(', ');
  if (login.loggedIn === false) return warning(`${found}, not logged in`, login.remedy);
  return fine(login.loggedIn ? `${found}, logged in` : found);
}

/** Whether a run that names no engine would start, and whether any run could. */
async function checkRouting({ store, engines }: Services, all: EngineStatus[], env: Environment): Promise<Finding> {
  const { engine, fallback } = await route(engines, {}, store.settings.read(), env);
  const usable = all.filter(({ problem, login }) => !problem && login.loggedIn !== false).map(({ id }) => id);
  if (usable.length === 0) {
    const { remedy = null } = all.find(({ id }) => id === engine.id)?.login ?? {};
    return { state: 'failed', message: 'No engine is logged in, so no agent can work.', remedy };
  }
  const remedy = `Mend it, or set defaultEngine to ${usable.join(' or ')}.`;
  if (!usable.includes(engine.id)) return warning(`Runs go to ${engine.id}, which is not logged in.`, remedy);
  return fallback ? warning(`${engine.id} stands in for ${fallback}`, remedy) : fine(engine.id);
}

async function checkEngines(services: Services, env: Environment): Promise<Check[]> {
  const all = await services.engines.list(env);
  const defaultEngine = services.store.settings.read().defaultEngine.toLowerCase();
  return [
    ...all.map((each) => ({ name: each.id, ...engineFinding(each, each.id.toLowerCase() === defaultEngine) })),
    await check('default engine', 'failed', () => checkRouting(services, all, env)),
  ];
}

export async function checkSetUp(services: Services, env: Environment): Promise<Check[]> {
  const settings = await check('settings', 'failed', () => checkSettings(services));
  const others = await Promise.all([
    check('data folder', 'failed', () => checkDataFolder(services)),
    check('git', 'warning', () => checkGit(env)),
    check('sandbox', 'warning', () => checkSandbox(services.guards, env)),
    // The settings say which engines there are.
    settings.state === 'failed' ? [] : checkEngines(services, env),
  ]);
  return [settings, ...others.flat()];
}
