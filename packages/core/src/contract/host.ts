import { z } from 'zod';
import type { Reach } from './access.ts';
import { AbsolutePath, command, InDirectory, Nothing, query } from './common.ts';
import { ProjectCommandLines } from './settings.ts';

export interface HostStatus {
  pid: number;
  kind: 'desktop' | 'headless';
  version: string;
  /** Tells two hosts of one app apart, which share its pid. */
  startedAt: number;
  liveRuns: number;
}

export interface ProjectInfo {
  /** The repository that holds the directory, or the directory itself. */
  root: string;
  isRepository: boolean;
  branch: string | null;
}

/** One thing that `zsw doctor` looks at. */
export interface Check {
  name: string;
  /** `failed` only if zsw cannot work at all; `absent` is an engine that nothing relies on. */
  state: 'ok' | 'absent' | 'warning' | 'failed';
  message: string;
  remedy: string | null;
}

/** What `zsw doctor --project` finds. Here a `failed` check means that agents cannot validly check their work. */
export interface ProjectReport {
  project: string;
  checks: Check[];
  /** Commands that were found in the project's files, and that its settings lack. */
  proposed: ProjectCommandLines;
  /** What the commands would have asked a run's user for. */
  denied: Reach[];
  /** The end of what the set-up and the check printed. */
  output: string;
}

/** How far a command of the project's has come. While `preparing`, its worktree is being made and set up. */
export interface CommandProgress {
  stage: 'preparing' | 'running';
  /** The end of it, as plain text. */
  output: string;
}

/** Chosen by the client. */
const ByCheckId = z.object({ checkId: z.string().max(100) });

export const hostCalls = {
  /**
   * The first call on a connection; `env` becomes the environment of the runs that it starts.
   * This call and `host.stop` keep their shape in every version, so that any client can replace any host.
   */
  'host.hello': query(z.object({ version: z.string(), env: z.record(z.string(), z.string()) })).returns<HostStatus>(),
  /** Live runs become `lost` and can be continued. With `ifIdle`, a host that has any stays. */
  'host.stop': command(z.object({ ifIdle: z.boolean().default(false) })).returns<{ stopping: boolean }>(),
  'host.status': query(Nothing).returns<HostStatus>(),
  /** Looks at all that zsw depends on, which starts the engines' programs. */
  'host.check': query(Nothing).returns<Check[]>(),
  /** The command that opens a path in the user's editor. The client runs it, since it has the display. */
  'host.editor': query(z.object({ path: AbsolutePath })).returns<{ file: string; args: string[]; PATH: string }>(),
  'projects.inspect': query(InDirectory).returns<ProjectInfo>(),
  /** Makes a worktree of the project that holds `cwd`, and runs its check there: the one that is set, or one found. */
  'projects.check': command(InDirectory.extend(ByCheckId.shape)).returns<ProjectReport>(),
  /** Null unless that check is under way. */
  'projects.checkProgress': query(ByCheckId).returns<CommandProgress | null>(),
  /** Makes that check reject with `interrupted`. */
  'projects.stopCheck': command(ByCheckId).returns<void>(),
  /** Writes these keys to the project's settings, and keeps the others. */
  'projects.saveSettings': command(InDirectory.extend({ settings: ProjectCommandLines })).returns<{
    file: string;
    isTrusted: boolean;
  }>(),
  /** Where runs were last started, newest first. */
  'projects.recent': query(Nothing).returns<string[]>(),
  /** Makes a throwaway repository and starts runs in it on a scripted model. */
  'sample.open': command(Nothing).returns<{ project: string; runIds: string[] }>(),
  /** The sample's repository, whether or not it exists. Runs in it use the scripted model. */
  'sample.locate': query(Nothing).returns<{ project: string }>(),
};
