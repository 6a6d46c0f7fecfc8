import { randomBytes } from 'node:crypto';
import { type Answer, type ApprovalRequest, type WaitingFor, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import { Permissions } from '../store/permissions.ts';

export interface Question extends Pick<ApprovalRequest, 'kind' | 'subject' | 'reason'> {
  /** What a lasting yes covers, where that is wider than this one subject. */
  permission?: string;
}

interface Pending {
  runId: string;
  /** The workflow that the run belongs to, or else the run itself. */
  familyId: string;
  project: string;
  request: ApprovalRequest;
  /** Null for what has to be asked every time. */
  permission: string | null;
  askers: Set<(answer: Answer) => void>;
  /** What the run waited for before it had any request. */
  waitedFor: WaitingFor | null;
}

const SCOPE_WORDS = { once: 'once', run: 'for this run', project: 'always for this project' };

const describe = ({ kind, subject }: Question): string => `${kind}: ${subject}`;

function permissionOf(question: Question): string | null {
  if (question.kind === 'question' || question.kind === 'sign-off') return null;
  return question.permission ?? describe(question);
}

function describeAnswer(answer: Answer, { request, permission }: Pending): string {
  if (answer.decision === 'text') return `Answered: ${answer.text}`;
  if (answer.decision === 'deny') return `Denied ${describe(request)}`;
  return `Allowed ${describe(request)}${permission ? ` (${SCOPE_WORDS[answer.scope]})` : ''}`;
}

function checkFit({ kind }: ApprovalRequest, { decision }: Answer): void {
  if (kind === 'question' && decision === 'allow')
    throw new ZswError('invalid_input', 'The run has asked a question.', 'Answer with --text, or decline with --deny.');
  if (kind !== 'question' && decision === 'text')
    throw new ZswError('invalid_input', 'The run has asked for approval.', 'Answer with --allow or --deny.');
}

/** Everything that runs are waiting to hear from the user. */
export class Approvals {
  readonly #store: Store;
  readonly #permissions: Permissions;
  /** Oldest first. */
  readonly #pending = new Set<Pending>();

  constructor(store: Store) {
    this.#store = store;
    this.#permissions = new Permissions(store.database);
  }

  /** Answers at once if an earlier yes covers it. On abort it is withdrawn, and rejects with the signal's reason. */
  async ask(runId: string, question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const { kind, subject, reason } = question;
    const { parentId, project, waitingFor } = this.#store.runs.get(runId);
    const familyId = parentId ?? runId;
    const permission = permissionOf(question);
    if (permission && this.#permissions.isGranted(project, permission)) return { decision: 'allow', scope: 'project' };
    if (permission && this.#permissions.isGranted(familyId, permission)) return { decision: 'allow', scope: 'run' };

    const earlier = this.#pendingOf(runId);
    const same = earlier.find(
      (each) => describe(each.request) === describe(question) && each.permission === permission,
    );
    if (same) return this.#waitFor(same, signal);

    const request = { id: randomBytes(4).toString('hex'), askedAt: Date.now(), kind, subject, reason };
    const waitedFor = earlier[0] ? earlier[0].waitedFor : waitingFor;
    const pending: Pending = { runId, familyId, project, request, permission, askers: new Set(), waitedFor };
    this.#store.logs.note(runId, 'warning', `Needs you. ${describe(request)}${reason ? `\n${reason}` : ''}`);
    this.#store.runs.update(runId, {
      requests: [...earlier.map((each) => each.request), request],
      waitingFor: 'answer',
    });
    this.#pending.add(pending);
    return this.#waitFor(pending, signal);
  }

  /** Answers the oldest request of a run or of its agents, unless `requestId` names another. */
  answer(id: string, requestId: string | undefined, answer: Answer): ApprovalRequest {
    const pending = this.#find(id, requestId);
    checkFit(pending.request, answer);
    const covered = [pending];
    if (answer.decision === 'allow' && answer.scope !== 'once' && pending.permission) {
      const holder = answer.scope === 'run' ? 'familyId' : 'project';
      this.#permissions.grant(pending[holder], pending.permission);
      const alike = (other: Pending) => other.permission === pending.permission && other[holder] === pending[holder];
      covered.push(...[...this.#pending].filter((other) => other !== pending && alike(other)));
    }
    for (const each of covered) {
      this.#store.logs.note(each.runId, 'info', describeAnswer(answer, each));
      this.#remove(each);
      for (const asker of each.askers) asker(answer);
    }
    return pending.request;
  }

  /** The real paths, of files too, that the user lets this run write for as long as it, its workflow or its project lasts. */
  writableFolders(runId: string): string[] {
    const { parentId, project } = this.#store.runs.get(runId);
    const grants = [project, parentId ?? runId].flatMap((holder) => this.#permissions.grants(holder));
    return [...new Set(grants.flatMap((grant) => /^write: (.*)$/s.exec(grant)?.[1] ?? []))];
  }

  #find(id: string, requestId: string | undefined): Pending {
    this.#store.runs.get(id);
    const open = [...this.#pending].filter(({ runId, familyId }) => runId === id || familyId === id);
    const pending = requestId ? open.find(({ request }) => request.id === requestId) : open[0];
    if (pending) return pending;
    const message = requestId ? `${id} has no open request "${requestId}".` : `${id} is not waiting for an answer.`;
    throw new ZswError('wrong_status', message, `See what it needs with \`zsw status --id ${id}\`.`);
  }

  async #waitFor(pending: Pending, signal: AbortSignal): Promise<Answer> {
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    const withdraw = () => reject(signal.reason);
    pending.askers.add(resolve);
    signal.addEventListener('abort', withdraw);
    try {
      return await promise;
    } finally {
      signal.removeEventListener('abort', withdraw);
      pending.askers.delete(resolve);
      if (pending.askers.size === 0) this.#remove(pending);
    }
  }

  #pendingOf(runId: string): Pending[] {
    return [...this.#pending].filter((pending) => pending.runId === runId);
  }

  #remove(pending: Pending): void {
    this.#pending.delete(pending);
    const run = this.#store.runs.find(pending.runId);
    const requests = run?.requests.filter(({ id }) => id !== pending.request.id) ?? [];
    // A run that has ended has dropped its requests already.
    if (!run || requests.length === run.requests.length) return;
    const released = requests.length === 0 && run.waitingFor === 'answer';
    this.#store.runs.update(run.id, { requests, waitingFor: released ? pending.waitedFor : run.waitingFor });
  }
}
