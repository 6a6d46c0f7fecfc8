import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxPaths } from '../../system/guard.ts';
import { foldersDownTo } from '../../system/project.ts';
import type { Turn } from '../engine.ts';
import { projectInstructions } from '../project-instructions.ts';
import type { AppServer } from './app-server.ts';
import { HOST_SHELL_ADVICE } from './host-shell.ts';
import type { Toolset } from './tools.ts';

const UNCONFINED = ':danger-full-access';

/** Codex protects these in every writable folder. It creates and removes missing ones, under other runs' commands. */
const SELF_PROTECTED = ['.git', '.agents', '.aws', '.codex'];

const NEVER = {
  // These start threads and turns that zsw would neither count nor stop.
  multi_agent: false,
  multi_agent_v2: false,
  goals: false,
  // It would hand commands the server's own environment, keys included, and write that to disk.
  shell_snapshot: false,
  // A repository's skills could start programs with it.
  skill_mcp_dependency_install: false,
  unbounded_connection_retries: false,
};

const each = <Value>(names: string[], value: Value): Record<string, Value> =>
  Object.fromEntries(names.map((name) => [name, value]));

/** Codex would read a path with one of these as a pattern. */
const isLiteral = (path: string): boolean => !/[*?[\]]/.test(path);

/** Where there is no `.git`, Codex would make an empty one, which passes for the top of a repository. */
const suitsOwnSandbox = (cwd: string, paths: SandboxPaths): boolean =>
  existsSync(join(cwd, '.git')) && Object.values(paths).flat().every(isLiteral);

/** Without Codex's own shell nothing is writable, so that every patch is put to the guard. */
function permissionProfile(paths: SandboxPaths | null, hasOwnShell: boolean): object {
  const hidden = { ':root': 'read', ...each(paths?.unreadable.filter(isLiteral) ?? [], 'deny') };
  if (!paths || !hasOwnShell) return { filesystem: hidden };
  return {
    filesystem: { ...each(paths.writable, 'write'), ...each(paths.protected, 'read'), ...hidden },
    // This opens only Codex's proxy, which allows no host. With the network off instead, Codex also forbids what
    // ordinary tests do: listening on a loopback port, and Node's pipes to a child process.
    network: { enabled: true, allow_local_binding: true },
  };
}

async function forbiddenServers(server: AppServer, turn: Turn, { permitsServer }: Toolset): Promise<string[]> {
  if (!permitsServer) return [];
  const { layers } = await server.call('config/read', { cwd: turn.cwd, includeLayers: true });
  return (layers ?? [])
    .filter(({ name }) => name.type !== 'project' || turn.projectTrusted)
    .flatMap(({ config }) => Object.keys(config.mcp_servers ?? {}))
    .filter((name) => !permitsServer(name));
}

/** What starting, resuming and forking a thread all take. These outrank the user's and the project's settings. */
export async function threadSettings(server: AppServer, turn: Turn, toolset: Toolset) {
  const { cwd, model, projectTrusted } = turn;
  const [{ env, paths }, servers, notes] = await Promise.all([
    turn.guard.confinement(SELF_PROTECTED),
    forbiddenServers(server, turn, toolset),
    projectInstructions(turn, ['AGENTS.md', 'AGENTS.override.md']),
  ]);
  // Codex merges profiles of one name, so a project must not be able to guess it.
  const profile = paths || !toolset.patches ? `zsw-${randomUUID()}` : UNCONFINED;
  const isSandboxed = profile !== UNCONFINED;
  const hasOwnShell = toolset.shell === 'own' && (!paths || suitsOwnSandbox(cwd, paths));
  const instructions = [turn.instructions, isSandboxed && hasOwnShell && HOST_SHELL_ADVICE, ...notes];
  return {
    cwd,
    modelProvider: model.slice(0, model.indexOf('/')),
    model: model.slice(model.indexOf('/') + 1),
    permissions: profile,
    approvalPolicy: 'on-request',
    approvalsReviewer: 'user',
    developerInstructions: instructions.filter(Boolean).join('\n\n') || null,
    config: {
      ...(isSandboxed && { permissions: { [profile]: permissionProfile(paths, hasOwnShell) } }),
      // Left unsaid, Codex would trust a project that it may write in, and save that in config.toml.
      projects: each(foldersDownTo(cwd), { trust_level: projectTrusted ? 'trusted' : 'untrusted' }),
      // The user's own `include_only` would drop the mark by which the run's processes are found.
      shell_environment_policy: { inherit: 'none', include_only: [], set: env },
      project_doc_max_bytes: 0,
      allow_login_shell: false,
      agents: { enabled: false },
      tools: { experimental_request_user_input: { enabled: false } },
      mcp_servers: each(servers, { enabled: false }),
      ...(!toolset.webSearch && { web_search: 'disabled' }),
      features: {
        ...NEVER,
        network_proxy: isSandboxed && hasOwnShell,
        shell_tool: hasOwnShell,
        ...(!toolset.images && { view_image: false }),
        ...(toolset.permitsServer && { apps: false, plugins: false, image_generation: false }),
      },
    },
  };
}
