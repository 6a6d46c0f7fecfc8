import { randomBytes } from 'node:crypto';
import { type Answer, type ApprovalRequest, type Reach, type WaitingFor, ZswError } from '../contract/index.ts';
import type { Store } from '../store/index.ts';
import { covers, grantFor, proposalsFor, type Question, StandingPermissions } from './standing-permissions.ts';

export type { Question };

interface Pending {
  runId: string;
  /** The workflow that the run belongs to, or else the run itself. */
  familyId: string;
  project: string;
  request: ApprovalRequest;
  question: Question;
  askers: Set<(answer: Answer) => void>;
  /** What the run waited for before it had any request. */
  waitedFor: WaitingFor | null;
}

interface StandIn {
  project: string;
  denied: Reach[];
}

const SCOPE_WORDS = { once: 'once', run: 'for this run', project: 'always for this project' };

const describe = ({ kind, subject }: Question): string => `${kind}: ${subject}`;

function describeAnswer(answer: Answer, { request }: Pending): string {
  if (answer.decision === 'text') return `Answered: ${answer.text}`;
  if (answer.decision === 'deny') return `Denied ${describe(request)}`;
  if (request.kind === 'sign-off') return `Allowed ${describe(request)}`;
  const allowed =
    answer.prefix && !answer.folder
      ? `commands that start with: ${answer.prefix}`
      : describe({ ...request, subject: answer.folder ?? request.subject });
  return `Allowed ${allowed} (${SCOPE_WORDS[answer.scope]})`;
}

function checkFit({ kind }: ApprovalRequest, { decision }: Answer): void {
  if (kind === 'question' && decision === 'allow')
    throw new ZswError('invalid_input', 'The run has asked a question.', 'Answer with --text, or decline with --deny.');
  if (kind !== 'question' && decision === 'text')
    throw new ZswError('invalid_input', 'The run has asked for approval.', 'Answer with --allow or --deny.');
}

/** Everything that runs are waiting to hear from the user. */
export class Approvals {
  readonly standing: StandingPermissions;
  readonly #store: Store;
  /** Oldest first. */
  readonly #pending = new Set<Pending>();
  readonly #standIns = new Map<string, StandIn>();

  constructor(store: Store) {
    this.#store = store;
    this.standing = new StandingPermissions(store);
  }

  /** Answers at once if an earlier yes covers it. On abort it is withdrawn, and rejects with the signal's reason. */
  async ask(runId: string, question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const standIn = this.#standIns.get(runId);
    if (standIn) return this.#answerFor(standIn, question);
    const { kind, subject, reason } = question;
    const { parentId, project, waitingFor } = this.#store.runs.get(runId);
    const familyId = parentId ?? runId;
    if (this.standing.allows(project, question)) return { decision: 'allow', scope: 'project' };
    if (this.standing.allows(familyId, question)) return { decision: 'allow', scope: 'run' };

    const earlier = this.#pendingOf(runId);
    const same = earlier.find(
      (each) => describe(each.request) === describe(question) && each.question.permission === question.permission,
    );
    if (same) return this.#waitFor(same, signal);

    const id = randomBytes(4).toString('hex');
    const request = { id, askedAt: Date.now(), kind, subject, reason, ...proposalsFor(question) };
    const waitedFor = earlier[0] ? earlier[0].waitedFor : waitingFor;
    const pending: Pending = { runId, familyId, project, request, question, askers: new Set(), waitedFor };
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
    const grant = grantFor(pending.question, answer);
    if (grant && answer.decision === 'allow') {
      const holder = answer.scope === 'run' ? 'familyId' : 'project';
      this.standing.grant(pending[holder], grant);
      const alike = (other: Pending) => other[holder] === pending[holder] && covers(grant, other.question);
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
    const standIn = this.#standIns.get(runId);
    if (standIn) return this.standing.writablePaths(standIn.project);
    const { parentId, project } = this.#store.runs.get(runId);
    return [...new Set([project, parentId ?? runId].flatMap((holder) => this.standing.writablePaths(holder)))];
  }

  /**
   * Answers, until it is ended, for commands that have no run to wait on and use `id` in its place. They have the
   * project's standing permissions. The rest is denied, and listed if the user could allow it ahead of time.
   */
  standIn(id: string, project: string): { denied: Reach[]; end(): void } {
    const denied: Reach[] = [];
    this.#standIns.set(id, { project, denied });
    return { denied, end: () => this.#standIns.delete(id) };
  }

  #answerFor({ project, denied }: StandIn, question: Question): Answer {
    if (this.standing.allows(project, question)) return { decision: 'allow', scope: 'project' };
    const { kind, subject } = question;
    const isNew = denied.every((each) => each.kind !== kind || each.subject !== subject);
    if (isNew && (kind === 'network' || kind === 'write')) denied.push({ kind, subject });
    return { decision: 'deny' };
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
