import { z } from 'zod';
import { AbsolutePath, command, InDirectory, Nothing, query } from './common.ts';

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
  /** Where runs were last started, newest first. */
  'projects.recent': query(Nothing).returns<string[]>(),
  /** Makes a throwaway repository and starts runs in it on a scripted model. */
  'sample.open': command(Nothing).returns<{ project: string; runIds: string[] }>(),
  /** The sample's repository, whether or not it exists. Runs in it use the scripted model. */
  'sample.locate': query(Nothing).returns<{ project: string }>(),
};
