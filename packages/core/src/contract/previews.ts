import { z } from 'zod';
import { ById, command, query } from './common.ts';
import type { CommandProgress } from './host.ts';

export interface Preview {
  /** On the loopback of the host's machine. It stays the same until the preview ends. */
  url: string;
  /** The port of the run's server that it leads to, and all that there are. */
  port: number;
  ports: number[];
  /** What zsw started for it. Null if it leads to a server that the agent has running. */
  command: string | null;
}

export interface PreviewState {
  /** There is a server to reach, or a way to start one. */
  isAvailable: boolean;
  /** Set from when it is first asked for until it ends. */
  url: string | null;
  /** Set while its server is being started. */
  progress: CommandProgress | null;
}

export const previewCalls = {
  /** Answers once a server with the run's current files listens. `port` chooses among its ports, from now on. */
  'previews.open': command(ById.extend({ port: z.int().min(1).max(65_535).optional() })).returns<Preview>(),
  /** Answers once what zsw started for it is gone. `stopped` is false if the run had no preview. */
  'previews.stop': command(ById).returns<{ stopped: boolean }>(),
  'previews.inspect': query(ById).returns<PreviewState>(),
};
