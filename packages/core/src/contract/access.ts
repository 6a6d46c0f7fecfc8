import { z } from 'zod';
import { AbsolutePath, ById, command, InDirectory, query, Text } from './common.ts';

/** Something that a run cannot do, or know, without the user. */
export interface ApprovalRequest {
  id: string;
  askedAt: number;
  /** A `question` takes text. The others take allow or deny. */
  kind: 'read' | 'write' | 'network' | 'command' | 'tool' | 'sign-off' | 'question';
  /** The path, host, command or tool; for a question or sign-off, its text. */
  subject: string;
  reason: string | null;
  /** Present if a lasting yes can cover the commands that start alike. It is the prefix that zsw proposes, if any. */
  prefix?: string | null;
  /** The same for a folder that holds the path. */
  folder?: string | null;
}

export const Answer = z.discriminatedUnion('decision', [
  z.object({
    decision: z.literal('allow'),
    scope: z.enum(['once', 'run', 'project']).default('once'),
    prefix: Text.optional(),
    folder: AbsolutePath.optional(),
  }),
  z.object({ decision: z.literal('deny') }),
  z.object({ decision: z.literal('text'), text: Text }),
]);
export type Answer = z.output<typeof Answer>;

/** What a yes for a run or a project goes on allowing. */
export interface StandingPermission {
  id: string;
  /** `any-command` holds while there is no sandbox, and its subject is an access level. */
  kind: 'read' | 'write' | 'network' | 'command' | 'prefix' | 'any-command' | 'tool';
  subject: string;
  /** Null if it is for the whole project. A workflow's covers its agents. */
  run: { id: string; slug: string } | null;
}

/** What a command can need beyond the sandbox, and be allowed ahead of time. */
export const Reach = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('network'),
    subject: z
      .string()
      .toLowerCase()
      .regex(/^[^\s/]+:\d+$/, 'is not a host and a port, such as localhost:5432'),
  }),
  z.object({ kind: z.literal('write'), subject: AbsolutePath }),
]);
export type Reach = z.output<typeof Reach>;

export interface TrustReport {
  project: string;
  /** `changed`: it was trusted, but its commands or code are no longer the ones that the user saw. */
  state: 'trusted' | 'changed' | 'untrusted';
  /** What trusting allows. `subject` is a command, or a path within the project. */
  allows: { kind: 'setup' | 'check' | 'dev' | 'artifactRoot' | 'engine-settings' | 'scripts'; subject: string }[];
  /** What is new or changed since it was trusted: `setup`, `check`, `dev`, or a path within the project. */
  changed: string[];
  /** What the user has answered "always for this project" to. */
  grants: string[];
}

export const accessCalls = {
  /** Answers the oldest request of this run or of its agents, unless `requestId` names another. */
  'access.answer': command(
    ById.extend({ requestId: z.string().optional(), answer: Answer }),
  ).returns<ApprovalRequest>(),
  'access.inspect': query(InDirectory).returns<TrustReport>(),
  /** Trusts the project that holds `cwd`, with its commands and code as they are now. */
  'access.trust': command(InDirectory).returns<TrustReport>(),
  /** Takes back the project's trust, and the standing permissions of the project and of its runs. */
  'access.revoke': command(InDirectory).returns<TrustReport>(),
  /** Those of the project that holds `cwd`, then those of its runs, newest first. */
  'access.permissions': query(InDirectory).returns<StandingPermission[]>(),
  /** As a yes for the project would. */
  'access.grant': command(InDirectory.and(Reach)).returns<StandingPermission>(),
  'access.revokePermission': command(
    InDirectory.extend({ permissionId: z.string().trim().toLowerCase() }),
  ).returns<StandingPermission>(),
};
