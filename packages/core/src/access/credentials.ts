import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { configHomeOf, expand, homeOf } from '../system/home.ts';
import { entryAt, realPath } from '../system/real-path.ts';
import { readSmallFile } from '../system/small-file.ts';

// Each engine's files, below a folder that a variable can move.
const OF_PI = ['auth.json', 'models.json', 'mcp-auth.json', 'mcp.json', 'oauth.json.migrated'];
/** `backups` has copies of `.claude.json`. */
const OF_CLAUDE = ['.credentials.json', 'settings.json', 'backups'];
/** A shell snapshot has every exported variable. */
const OF_CODEX = ['auth.json', 'config.toml', '.env', '.credentials.json', 'shell_snapshots'];
const IN_DATA_HOME = ['opencode/auth.json', 'opencode/mcp-auth.json', 'keyrings'];

const below = (folder: string, names: string[]): string[] => names.map((name) => `${folder}/${name}`);

const IN_HOME = [
  ...['.ssh', '.gnupg', '.password-store', '.netrc', '.git-credentials', '.pgpass', '.my.cnf', '.vault-token'],
  ...['.aws', '.azure', '.oci', '.kube', '.docker/config.json', '.terraform.d/credentials.tfrc.json'],
  ...['.pypirc', '.gem/credentials', '.cargo/credentials', '.cargo/credentials.toml', '.cache/huggingface/token'],
  ...['.bash_history', '.zsh_history', '.mozilla'],
  ...['Library/Keychains', 'Library/Cookies', 'Library/Application Support/Google/Chrome'],
  ...['Library/Application Support/Firefox'],
  ...['.claude.json', '.claude.json.backup', '.gemini/oauth_creds.json'],
  ...['.zcode/cli/config.json', '.zcode/cli/browser-state.json', '.zcode/v2'],
  ...below('.pi/agent', OF_PI),
  ...below('.claude', OF_CLAUDE),
  ...below('.codex', OF_CODEX),
  ...below('.local/share', IN_DATA_HOME),
];

const IN_CONFIG_HOME = [
  ...['gcloud', 'gh/hosts.yml', 'glab-cli', 'git/credentials', 'github-copilot', 'op', 'rclone', 'sops'],
  ...['google-chrome', 'chromium', 'opencode/config.json', 'opencode/opencode.json', 'opencode/opencode.jsonc'],
];

/** Variables that move a store, and the store's files below what they name. */
const MOVED_BY: Record<string, string[]> = {
  PI_CODING_AGENT_DIR: OF_PI,
  CLAUDE_CONFIG_DIR: ['.claude.json', ...OF_CLAUDE],
  CODEX_HOME: OF_CODEX,
  XDG_DATA_HOME: IN_DATA_HOME,
  ZCODE_DATA_BASE_DIR: ['.zcode/v2'],
  ZCODE_PERSONAL_PROVIDER_CONFIG_FILE: [''],
  GH_CONFIG_DIR: ['hosts.yml'],
  DOCKER_CONFIG: ['config.json'],
  GNUPGHOME: [''],
  CLOUDSDK_CONFIG: [''],
  KUBECONFIG: [''],
  AWS_SHARED_CREDENTIALS_FILE: [''],
  GOOGLE_APPLICATION_CREDENTIALS: [''],
};

const LOCATING_VARIABLES = ['HOME', 'XDG_CONFIG_HOME', ...Object.keys(MOVED_BY)];

/** Finding the stores takes a hundred system calls, so agents that work at the same moment share the result. */
const FRESH_MS = 1000;
let latest: { key: string; foundAt: number; stores: string[] } | undefined;

function namedStores(env: Environment): [folder: string, names: string[]][] {
  const home = homeOf(env);
  // Without a token it only says which registry to use, and installs need that.
  const npmrc = /_(auth|password)/.test(readSmallFile(join(home, '.npmrc'))) ? ['.npmrc'] : [];
  const moved = Object.entries(MOVED_BY).flatMap(([variable, names]): [string, string[]][] =>
    env[variable] ? [[resolve(home, expand(env[variable], env)), names]] : [],
  );
  return [[home, [...IN_HOME, ...npmrc]], [configHomeOf(env), IN_CONFIG_HOME], ...moved];
}

/** Dotfile managers link single files into a store, such as `~/.aws/credentials`. */
function linkedFrom(store: string): string[] {
  try {
    const entries = entryAt(store)?.isDirectory() ? readdirSync(store, { withFileTypes: true }) : [];
    const targets = entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => realPath(name, store));
    return targets.filter((target) => entryAt(target)?.isFile());
  } catch {
    // What we may not list, a run may not either.
    return [];
  }
}

/** The real paths of the files and folders that hold the user's keys and logins, whether or not they exist. */
export function credentialStores(env: Environment): string[] {
  const key = LOCATING_VARIABLES.map((name) => env[name]).join('\0');
  if (latest?.key === key && performance.now() - latest.foundAt < FRESH_MS) return latest.stores;
  const stores = namedStores(env).flatMap(([folder, names]) => {
    const real = realPath(folder);
    return names.map((name) => realPath(name, real)).flatMap((store) => [store, ...linkedFrom(store)]);
  });
  latest = { key, foundAt: performance.now(), stores };
  return stores;
}
