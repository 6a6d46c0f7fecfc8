import { z } from 'zod';
import { AbsolutePath, ById, command, query } from './common.ts';

/** A file that a run made or edited, and that is in no patch because git ignores it. */
export interface IgnoredFile {
  /** From the top of the repository. */
  path: string;
  size: number;
}

export interface CopiedFiles {
  directory: string;
  copied: string[];
  /** These were there already, with the same bytes. */
  same: string[];
  /** These were not copied, because something else has their place. */
  inTheWay: string[];
}

export const ignoredFileCalls = {
  'ignored.list': query(ById).returns<IgnoredFile[]>(),
  /** A part of one file's bytes. `next` is the offset of the part after it. */
  'ignored.read': query(ById.extend({ path: z.string(), offset: z.int().nonnegative().default(0) })).returns<{
    base64: string;
    next: number | null;
  }>(),
  /** Copies these files and folders, or all, into the run's checkout or another folder. It overwrites nothing. */
  'ignored.copy': command(
    ById.extend({ paths: z.array(z.string()).optional(), directory: AbsolutePath.optional() }),
  ).returns<CopiedFiles>(),
};
