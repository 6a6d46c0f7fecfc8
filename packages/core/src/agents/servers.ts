import { basename, delimiter } from 'node:path';
import { secretVariables } from '../access/environment.ts';
import type { Environment } from '../contract/index.ts';
import type { Runs } from '../store/runs.ts';
import { type Invocation, invocationOf, listenersAmong } from '../system/listening.ts';
import type { LiveProcess } from '../system/process-table.ts';
import { commandMark, identityOf, markedProcesses } from '../system/processes.ts';
import { projectOf } from '../system/project.ts';
import { isWithin, realPath } from '../system/real-path.ts';
import type { Redactor } from '../system/redactor.ts';

const FIELD = 'servers';
const ASSIGNMENT = /(?<![\w-])([A-Za-z_]\w*)=/g;
/** What the sandbox starts a command through. */
const SANDBOX_PROGRAM = /^(bwrap|nsenter|unshare|zsw-socket-filter|sandbox-exec)$/;

interface Server extends Pick<Invocation, 'args' | 'folder'> {
  /** Tells a server that an earlier turn left running, whose commands are no longer at hand. */
  process: string;
  /** Those that the agent's commands set. */
  variables: Environment;
  /** The project's folders that came first on its PATH, such as an activated virtual environment's. */
  programFolders: string[];
}

/** How an agent started the servers that it left running. Its paths are absolute. */
export interface OpenedServers {
  /** The top of the checkout or worktree that it worked in. */
  root: string;
  servers: Server[];
}

interface Turn {
  runId: string;
  cwd: string;
  /** The text of each command that it ran. */
  commands: string[];
  redactor: Redactor;
}

type Ancestor = LiveProcess & Invocation;

export const openedServersOf = (runs: Runs, id: string): OpenedServers | null => runs.field(id, FIELD);

const isOurs = ({ args: [program = '', flag] }: Invocation): boolean =>
  SANDBOX_PROGRAM.test(basename(program)) || (basename(program) === 'bash' && flag === '-c');

/** npm leaves its flags out of its title, so a title counts only if the agent typed just that. */
const wasTyped = ({ args }: Invocation, typed: string): boolean =>
  typed.split(args.join(' ')).some((rest, index) => index > 0 && /^[ \t]*(\d?[<>]|[;&|)\n]|$)/.test(rest));

/** A listener and the processes around it that the agent started itself, outermost first. */
async function ancestorsOf(pid: number, processes: LiveProcess[]): Promise<Ancestor[]> {
  const found = processes.find((each) => each.pid === pid);
  const invocation = found && (await invocationOf(pid));
  if (!found || !invocation?.folder || isOurs(invocation)) return [];
  return [...(await ancestorsOf(found.parent, processes)), { ...found, ...invocation }];
}

function describe(starter: Ancestor, root: string, typed: string, redactor: Redactor): Server {
  const { folder, environment } = starter;
  const args = starter.args.map((arg) => redactor.text(arg));
  const assigned = new Set(Array.from(typed.matchAll(ASSIGNMENT), ([, name]) => name));
  const entries = environment.map((entry) => /^(\w+)=(.*)$/s.exec(entry)?.slice(1) ?? []);
  const { PATH = '', ...all }: Environment = Object.fromEntries(entries);
  // A secret is stored only if the transcript has it already.
  const secrets = new Set(secretVariables(all).flatMap(([name, value]) => (typed.includes(value) ? [] : name)));
  const variables = Object.entries(all).filter(
    ([name, value]) => assigned.has(name) && !secrets.has(name) && redactor.text(value) === value,
  );
  const programFolders = PATH.split(delimiter).filter((each) => isWithin(each, root));
  return { process: identityOf(starter), args, folder, variables: Object.fromEntries(variables), programFolders };
}

/** Call while the turn's background processes still live. Without a server among them, an earlier record stays. */
export async function recordServers(runs: Runs, { runId, cwd, commands, redactor }: Turn): Promise<void> {
  if (commands.length === 0) return;
  const processes = await markedProcesses(commandMark(runId));
  const listeners = await listenersAmong(processes.map(({ pid }) => pid));
  const typed = commands.join('\n');
  const earlier = openedServersOf(runs, runId)?.servers ?? [];
  const root = realPath(projectOf(cwd));
  const servers = new Map<string, Server>();
  for (const { pid } of listeners) {
    const ancestors = await ancestorsOf(pid, processes);
    const known = earlier.find((server) => ancestors.some((each) => identityOf(each) === server.process));
    const starter = ancestors.find((each) => each.isExact || wasTyped(each, typed)) ?? ancestors.at(-1);
    const server = known ?? (starter && describe(starter, root, typed, redactor));
    if (server) servers.set(server.process, server);
  }
  if (servers.size > 0) runs.setField(runId, FIELD, { root, servers: [...servers.values()] } satisfies OpenedServers);
}
