import { hash } from 'node:crypto';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { type Answer, type ApprovalRequest, type Reach, type StandingPermission, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import { Permissions } from '../store/permissions.ts';
import { isWithin, realPath } from '../system/real-path.ts';
import { allStartWith, plainCommands, proposePrefix } from './command-prefix.ts';

export interface Question extends Pick<ApprovalRequest, 'kind' | 'subject' | 'reason'> {
  /** The one grant that covers it, in place of its kind and subject. */
  permission?: string;
  /** Where a command would run. With it, a prefix can cover the command. */
  cwd?: string;
  /** With it, a permission for this folder, or for one between it and the path, covers the path. */
  widestFolder?: string;
}

const ANY_COMMAND = /^any command of a (\S+) run/;

/** A grant is stored as `kind: subject`, but for the one that holds while there is no sandbox. */
function readGrant(grant: string): Pick<StandingPermission, 'kind' | 'subject'> {
  const access = ANY_COMMAND.exec(grant)?.[1];
  if (access) return { kind: 'any-command', subject: access };
  const colon = grant.indexOf(': ');
  return { kind: grant.slice(0, colon) as StandingPermission['kind'], subject: grant.slice(colon + 2) };
}

const idOf = (holder: string, grant: string): string => hash('sha256', `${holder}\0${grant}`).slice(0, 8);

/** Null for what has to be asked every time. */
function exactGrant({ kind, subject, permission }: Question): string | null {
  return kind === 'question' || kind === 'sign-off' ? null : (permission ?? `${kind}: ${subject}`);
}

/** The sandbox asks for a service by that name, whichever address a command has used. */
const byName = (address: string): string => address.replace(/^(127\.0\.0\.1|\[::1\]):/, 'localhost:');

const commandsOf = ({ subject, cwd }: Question): string[][] => (cwd ? plainCommands(subject, cwd) : []);

const folderCovers = (folder: string, { subject, widestFolder }: Question): boolean =>
  widestFolder !== undefined && isWithin(subject, folder) && isWithin(folder, widestFolder);

export function covers(grant: string, question: Question): boolean {
  if (grant === exactGrant(question)) return true;
  const { kind, subject } = readGrant(grant);
  if (kind === 'network' && question.kind === kind) return byName(subject) === byName(question.subject);
  if (kind === 'prefix') return allStartWith(commandsOf(question), subject);
  return kind === question.kind && folderCovers(subject, question);
}

/** The ways in which a lasting yes to this question can be wider than its subject. */
export function proposalsFor(question: Question): Pick<ApprovalRequest, 'prefix' | 'folder'> {
  const commands = commandsOf(question);
  if (commands.length > 0) return { prefix: proposePrefix(commands) };
  const folder = dirname(question.subject);
  if (!folderCovers(folder, question)) return {};
  return { folder: isWithin(realPath(homedir()), folder) ? null : folder };
}

/** What an answer leaves standing, if anything. Throws if its prefix or folder would not cover the question. */
export function grantFor(question: Question, answer: Answer): string | null {
  if (answer.decision !== 'allow') return null;
  const { scope, prefix, folder } = answer;
  if (!prefix && !folder) return scope === 'once' ? null : exactGrant(question);
  if (scope === 'once') {
    const message = 'A prefix or a folder is for a yes that lasts.';
    throw new ZswError('invalid_input', message, 'Add --scope run or --scope project.');
  }
  const grant = folder ? `${question.kind}: ${realPath(folder)}` : `prefix: ${prefix?.trim()}`;
  if (covers(grant, question)) return grant;
  const remedy = folder
    ? 'Name a folder that holds the path. One around a protected path or credentials does not cover them.'
    : 'Give the words that every command in the line starts with. A line with variables, substitutions or redirections can only be allowed whole.';
  throw new ZswError('invalid_input', `"${folder ?? prefix}" does not cover this request.`, remedy);
}

/** The yeses that last. Their holder is a project's path, or the id of a run that has no parent. */
export class StandingPermissions {
  readonly #store: Store;
  readonly #permissions: Permissions;

  constructor(store: Store) {
    this.#store = store;
    this.#permissions = new Permissions(store.database);
  }

  grant(holder: string, grant: string): void {
    this.#permissions.grant(holder, grant);
  }

  grantAhead(project: string, { kind, subject }: Reach): StandingPermission {
    const grant = `${kind}: ${kind === 'write' ? realPath(subject) : subject}`;
    this.grant(project, grant);
    return { id: idOf(project, grant), ...readGrant(grant), run: null };
  }

  allows(holder: string, question: Question): boolean {
    return this.#permissions.grants(holder).some((grant) => covers(grant, question));
  }

  writablePaths(holder: string): string[] {
    const granted = this.#permissions.grants(holder).map(readGrant);
    return granted.filter(({ kind }) => kind === 'write').map(({ subject }) => subject);
  }

  /** A run that has ended is among them, since it has them again when it is resumed. */
  list(project: string): StandingPermission[] {
    return this.#held(project).map(({ permission }) => permission);
  }

  revoke(project: string, id: string): StandingPermission {
    const held = this.#held(project).find(({ permission }) => permission.id === id);
    if (!held) {
      const message = `${project} has no standing permission "${id}".`;
      throw new ZswError('invalid_input', message, 'List them with `zsw permissions`.');
    }
    this.#permissions.withdraw(held.holder, held.grant);
    return held.permission;
  }

  #held(project: string): { holder: string; grant: string; permission: StandingPermission }[] {
    return [project, ...this.#permissions.runsWithGrants(project)].flatMap((holder) => {
      const run = holder === project ? null : { id: holder, slug: this.#store.runs.get(holder).slug };
      return this.#permissions
        .grants(holder)
        .map((grant) => ({ holder, grant, permission: { id: idOf(holder, grant), ...readGrant(grant), run } }));
    });
  }
}
