import { dirname, join } from 'node:path';
import { ZswError } from '../../contract/index.ts';
import { portsServedFrom } from '../../machines/local/sandbox/linux/project-servers.ts';
import type { SandboxRules } from '../../machines/local/sandbox/sandbox.ts';
import type { EngineNeeds } from '../../system/guard.ts';
import { entryAt, isWithin, realPath } from '../../system/real-path.ts';
import type { Workspace } from '../../system/workspace.ts';
import type { Boundary } from '../boundary.ts';

/** macOS matches paths by name. Bubblewrap mounts over them, and so needs each to exist. */
export const USES_MOUNTS = process.platform === 'linux';

export type EnginePaths = Pick<EngineNeeds, 'state' | 'settings'>;

export interface RuleInputs {
  boundary: Boundary;
  canWrite: boolean;
  /** An agent's, as against one command's. */
  isAgent: boolean;
  /** The sandbox's own folder, and those in it that commands may write and read. */
  folder: string;
  temp: string;
  fixed: string;
  /** Writable even without `canWrite`. */
  runFolders: string[];
  /** What the user has let the run write elsewhere. */
  granted: string[];
  settingsCopies: { path: string; source: string }[];
  engine: EnginePaths | null;
  /** Keeps a placeholder at a path, and gives what to guard. */
  hold(path: string, placeholder: string | null): string;
}

/** Makes git take a workspace's own folder for the whole repository, config and hooks included. */
export const OWN_COMMONDIR = 'commondir';

/** A path such as `../lib` finds what lies beside the checkout, in place of other runs' workspaces. */
const redirectsFor = ({ root, project }: Workspace, checkouts: string[]): SandboxRules['redirects'] => [
  ...checkouts.map((path) => ({ path, target: root })),
  ...(USES_MOUNTS ? [{ path: dirname(root), target: dirname(project.root) }] : []),
];

/** Where the checkout's own code is served. A check must be sure not to reach it, and an agent can ask about the rest. */
export const closedPortsFor = async ({
  boundary,
  isAgent,
}: Pick<RuleInputs, 'boundary' | 'isAgent'>): Promise<number[]> =>
  USES_MOUNTS ? portsServedFrom(boundary.checkoutsToHide, isAgent) : [];

/** The rules for the next command, as the files are now. */
export async function rulesFor(inputs: RuleInputs): Promise<SandboxRules> {
  const { boundary, canWrite, engine, temp, fixed } = inputs;
  const { workspace } = boundary;
  const git = await boundary.git;
  const { state = [], settings = [] } = engine ?? {};
  const isNoLink = (path: string): boolean => realPath(path) === path;
  const granted = canWrite ? inputs.granted.filter((path) => isNoLink(path) && boundary.mayGrant(path)) : [];
  const writable = [...(canWrite ? [boundary.top, ...(git?.writable ?? [])] : []), ...granted, ...state];
  const protections = (await boundary.protections(writable, granted)).filter(({ path }) => !state.includes(path));
  const locked = protections.find(({ path }) => state.some((own) => isWithin(own, path)));
  if (locked) {
    const message = `The engine keeps its files in ${locked.path}, which is read-only for a run in ${boundary.cwd}.`;
    throw new ZswError('access_denied', message, "Run it in a project's own folder.");
  }
  const credentials = boundary.credentials.filter(
    (path) => ![...state, ...settings].some((own) => isWithin(path, own)),
  );
  const guarded = protections.map(({ path, placeholder }) =>
    USES_MOUNTS && placeholder !== undefined ? inputs.hold(path, placeholder) : path,
  );
  const usable = (paths: string[]): string[] => (USES_MOUNTS ? paths.filter(entryAt) : paths);
  // Where nothing can lead an agent to the workspace instead, hiding the checkout would take its hooks away too.
  const checkouts = USES_MOUNTS || !inputs.isAgent ? boundary.checkoutsToHide : [];
  const ofWorkspace = workspace ? [workspace.root, workspace.folder, workspace.project.commonDir, boundary.state] : [];
  const ofRepository = (git ? [git.top, git.commonDir] : []).filter(
    (path) => !writable.some((each) => isWithin(path, each)),
  );
  const commondir = workspace && { path: join(workspace.gitDir, 'commondir'), source: join(fixed, OWN_COMMONDIR) };
  return {
    cwd: boundary.cwd,
    writable: usable([...writable, ...inputs.runFolders.filter(isNoLink), temp]),
    protected: usable([...guarded, ...settings]),
    unreadable: usable([...credentials, dirname(inputs.folder)]),
    readable: usable([fixed, temp, ...ofWorkspace, ...ofRepository]),
    socketFolders: [temp, ...(workspace ? [workspace.root] : [])],
    substitutes: [
      ...(commondir ? [{ ...commondir, isWritable: false }] : []),
      ...inputs.settingsCopies.map((copy) => ({ ...copy, isWritable: true })),
    ],
    redirects: workspace ? redirectsFor(workspace, usable(checkouts)) : [],
    closedPorts: await closedPortsFor(inputs),
    // On macOS an open network would include the host's socket, so there an engine goes through the gateway.
    openNetwork: USES_MOUNTS && engine !== null,
  };
}
