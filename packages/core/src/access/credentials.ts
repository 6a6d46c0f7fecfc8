import { join, resolve } from 'node:path';
import type { Environment } from '../contract/index.ts';
import { configHomeOf, expand, homeOf } from './home.ts';
import { textOf } from './small-file.ts';

const IN_HOME = [
  ...['.ssh', '.gnupg', '.password-store', '.netrc', '.git-credentials', '.pgpass', '.my.cnf', '.vault-token'],
  ...['.aws', '.azure', '.oci', '.kube', '.docker/config.json', '.terraform.d/credentials.tfrc.json'],
  ...['.pypirc', '.gem/credentials', '.cargo/credentials', '.cargo/credentials.toml', '.cache/huggingface/token'],
  ...['.bash_history', '.zsh_history', '.mozilla', '.local/share/keyrings'],
  ...['Library/Keychains', 'Library/Cookies', 'Library/Application Support/Google/Chrome'],
  ...['Library/Application Support/Firefox'],
  ...['.claude.json', '.claude/.credentials.json', '.claude/settings.json', '.codex/auth.json'],
  ...['.pi/agent/auth.json', '.pi/agent/models.json', '.local/share/opencode/auth.json', '.gemini/oauth_creds.json'],
  '.zcode/cli/config.json',
];

const IN_CONFIG_HOME = [
  ...['gcloud', 'gh/hosts.yml', 'glab-cli', 'git/credentials', 'github-copilot', 'op', 'rclone', 'sops'],
  ...['google-chrome', 'chromium', 'opencode/opencode.json', 'opencode/opencode.jsonc'],
];

/** Variables that move a store, and the store's files below what they name. */
const MOVED_BY: Record<string, string[]> = {
  PI_CODING_AGENT_DIR: ['auth.json', 'models.json'],
  CLAUDE_CONFIG_DIR: ['.claude.json', '.credentials.json', 'settings.json'],
  CODEX_HOME: ['auth.json'],
  XDG_DATA_HOME: ['opencode/auth.json', 'keyrings'],
  GH_CONFIG_DIR: ['hosts.yml'],
  DOCKER_CONFIG: ['config.json'],
  GNUPGHOME: [''],
  CLOUDSDK_CONFIG: [''],
  KUBECONFIG: [''],
  AWS_SHARED_CREDENTIALS_FILE: [''],
  GOOGLE_APPLICATION_CREDENTIALS: [''],
};

/** Files and folders that hold the user's keys and logins, as `[folder, names in it]`, whether or not they exist. */
export function credentialStores(env: Environment): [folder: string, names: string[]][] {
  const home = homeOf(env);
  // Without a token it only says which registry to use, and installs need that.
  const npmrc = /_(auth|password)/.test(textOf(join(home, '.npmrc'))) ? ['.npmrc'] : [];
  const moved = Object.entries(MOVED_BY).flatMap(([variable, names]): [string, string[]][] =>
    env[variable] ? [[resolve(home, expand(env[variable], env)), names]] : [],
  );
  return [[home, [...IN_HOME, ...npmrc]], [configHomeOf(env), IN_CONFIG_HOME], ...moved];
}
