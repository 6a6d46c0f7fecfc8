import { join } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { expand, piFolderOf } from '../system/home.ts';
import { readSmallFile } from '../system/small-file.ts';

const SECRET_NAME =
  /(key|token|secret|password|passwd|passphrase|credential|cookie)s?\d*(_|$)|(^|_)(auth|authorization|pass|pat|jwt|dsn|webhook|headers)(_|$)|_pwd$|^(op|bw)_session/i;
const SECRET_VALUE =
  /:\/\/[^\s/@:]*:[^\s/@]+@|[?&;](password|pwd)=[^\s&;]|PRIVATE KEY-----|\b(bearer|authorization:) \S|\b(sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA|AIza)[\w-]{16}/i;

/** Their names say "auth" or "key", but they hold no secret. */
const HARMLESS_NAME = /^(SSH_AUTH_SOCK|GIT_CONFIG_KEY_\d+)$/;

const PI_KEY = /"apiKey"\s*:\s*"\$?\{?(\w+)\}?"/g;
/** The last two are a table of headers, inline and as a section. */
const CODEX_KEYS = /(?:env_key|bearer_token_env_var)\s*=.*|env_http_headers(?:\s*=[^}]*|\][^[]*)/g;

/** pi's models.json and Codex's config.toml can take a key from a variable of any name. */
function modelKeyNames(env: Environment): string[] {
  const models = readSmallFile(join(piFolderOf(env), 'models.json'));
  const codexKeys =
    readSmallFile(join(expand(env.CODEX_HOME || '~/.codex', env), 'config.toml')).match(CODEX_KEYS) ?? [];
  return [...models.matchAll(PI_KEY), ...codexKeys.join('\n').matchAll(/=\s*["'](\w+)/g)].map(([, name = '']) => name);
}

export function secretVariables(env: Environment, among = Object.entries(env)): [name: string, value: string][] {
  const modelKeys = modelKeyNames(env);
  return among.filter(
    ([name, value]) =>
      modelKeys.includes(name) || SECRET_VALUE.test(value) || (SECRET_NAME.test(name) && !HARMLESS_NAME.test(name)),
  );
}

/** The environment for a run's commands: the client's, without secrets other than those named in `passed`. */
export function withoutSecrets(env: Environment, passed: string[]): Environment {
  const secrets = new Map(secretVariables(env));
  const kept = Object.entries(env).filter(([name]) => passed.includes(name) || !secrets.has(name));
  return withGitConfig(Object.fromEntries(kept), []);
}

/** Nobody is there to close an editor, page through a text or type a password. */
const UNATTENDED = {
  ...{
    EDITOR: 'true',
    VISUAL: 'true',
    PAGER: 'cat',
    GIT_PAGER: 'cat',
    MANPAGER: 'cat',
    GH_PAGER: 'cat',
    AWS_PAGER: '',
  },
  ...{ GIT_TERMINAL_PROMPT: '0', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never', GH_PROMPT_DISABLED: '1' },
  ...{ PIP_NO_INPUT: '1', COREPACK_ENABLE_DOWNLOAD_PROMPT: '0' },
};

/** Git's editors are settings and not variables, so that a command can still name its own with `git -c`. */
export function unattended({ GIT_EDITOR: _editor, GIT_SEQUENCE_EDITOR: _sequence, ...env }: Environment): Environment {
  return withGitConfig({ ...env, ...UNATTENDED }, [
    ['core.editor', 'true'],
    ['sequence.editor', 'true'],
  ]);
}

/** Adds to the settings that git reads from the environment. Git refuses a list with gaps, so it closes them. */
export function withGitConfig(env: Environment, added: [key: string, value: string][]): Environment {
  const count = Math.min(Number(env.GIT_CONFIG_COUNT) || 0, Object.keys(env).length);
  const given = Array.from({ length: count }, (_, at) => [env[`GIT_CONFIG_KEY_${at}`], env[`GIT_CONFIG_VALUE_${at}`]]);
  const settings = [...given.filter((pair) => !pair.includes(undefined)), ...added];
  if (count + settings.length === 0) return env;
  const numbered = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, value],
  ]);
  return { ...env, ...Object.fromEntries(numbered), GIT_CONFIG_COUNT: String(settings.length) };
}
