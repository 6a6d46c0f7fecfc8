import { type Environment, ZswError } from '../../contract/index.ts';
import { type Checkout, gitIn, headOf } from '../../git/checkout.ts';
import { filteredAmong } from '../../git/conversions.ts';
import { pathsOf, type TreeEntry } from '../../git/entries.ts';
import type { GitPath } from '../../git/paths.ts';
import { pinsFor } from '../../git/pins.ts';
import type { Repository } from '../../git/repository.ts';
import { storedForms } from '../../git/stored.ts';
import type { Store } from '../../store/index.ts';
import type { PatchRecords } from '../records.ts';
import type { Attempt } from './attempt.ts';
import { candidateFor } from './candidates.ts';
import type { Candidate, Combination } from './combine.ts';

const SUBJECT_LENGTH = 72;

async function assertNewBranch(checkout: Checkout, env: Environment, name: string): Promise<void> {
  const ref = `refs/heads/${name}`;
  const ask = (...args: string[]) => gitIn(checkout, env, args, { exitCodes: [0, 1] });
  if (name === 'HEAD' || name.startsWith('-') || (await ask('check-ref-format', ref)).exitCode !== 0) {
    throw new ZswError(
      'invalid_input',
      `"${name}" is not a valid branch name.`,
      'Use a name such as fix/retry-backoff.',
    );
  }
  // Before the first commit, the current branch is only a name.
  const isCurrent = (await ask('symbolic-ref', '--quiet', 'HEAD')).text === ref;
  if (isCurrent || (await ask('show-ref', '--verify', '--quiet', ref)).exitCode === 0) {
    throw new ZswError('invalid_input', `There is already a branch named ${name}.`, 'Choose another name.');
  }
}

/** The change as `git add` would store it, with line endings converted, so that it fits a commit. */
async function asStored(
  repository: Repository,
  checkout: Checkout,
  headTree: string,
  candidate: Candidate,
): Promise<Candidate> {
  const all = await repository.changes(candidate.from, candidate.to);
  const filtered = await filteredAmong(checkout, repository.env, pathsOf(all));
  const changes = all.filter(({ path }) => !filtered.has(path));
  const uncommitted = new Set(pathsOf(await repository.changes(headTree, candidate.from)));
  const stored = (side: 'before' | 'after') =>
    storedForms(
      repository,
      checkout,
      changes.map((change) => [change.path, change[side]]),
    );
  const [befores, afters] = await Promise.all([stored('before'), stored('after')]);
  const from: [GitPath, TreeEntry][] = [];
  const to: [GitPath, TreeEntry][] = [];
  for (const [index, { path, before }] of changes.entries()) {
    // Git leaves alone a file that was committed unconverted.
    if (befores[index]?.id !== before.id && !uncommitted.has(path)) continue;
    from.push([path, befores[index] as TreeEntry]);
    to.push([path, afters[index] as TreeEntry]);
  }
  return {
    ...candidate,
    from: await repository.edit(candidate.from, from),
    to: await repository.edit(candidate.to, to),
  };
}

/** Makes a commit of each tree, in the user's name, and a branch at the last, whose id it gives. */
async function createBranch(
  repository: Repository,
  checkout: Checkout,
  { name, head, commits }: { name: string; head: string | null; commits: { tree: string; message: string }[] },
): Promise<string> {
  const { env } = repository;
  const identity = await gitIn(checkout, env, ['var', 'GIT_COMMITTER_IDENT'], { exitCodes: [0, 128] });
  const settings = identity.exitCode === 0 ? [] : ['user.name=zsw', 'user.email=zsw@localhost'];
  let tip = head;
  for (const { tree, message } of commits) {
    const parents = tip ? ['-p', tip] : [];
    tip = (await repository.gitIn(checkout, ['commit-tree', tree, ...parents], { input: message, settings })).text;
  }
  const range = head ? `${tip}\n^${head}\n` : `${tip}\n`;
  const pack = await repository.gitIn(checkout, ['pack-objects', '--revs', '--stdout', '--quiet'], { input: range });
  await gitIn(checkout, env, ['unpack-objects', '-q'], { input: pack.stdout });
  await gitIn(checkout, env, ['update-ref', '--stdin'], { input: `create refs/heads/${name} ${tip}\n` });
  return tip as string;
}

function messageFor(store: Store, id: string): string {
  const { taskPreview, slug } = store.runs.get(id);
  const subject = (taskPreview.length <= SUBJECT_LENGTH && taskPreview) || slug;
  return `${[...new Set([subject, taskPreview])].join('\n\n')}\n\nZsw-Run: ${id}\n`.replaceAll('\0', '');
}

/** Commits each patch that fits to a new branch from HEAD. */
export async function landOnBranch(
  store: Store,
  records: PatchRecords,
  attempt: Attempt,
  name: string,
): Promise<Combination> {
  const { batch, request } = attempt;
  const { repository, checkout } = batch;
  await assertNewBranch(checkout, repository.env, name);
  const [start, head] = await Promise.all([batch.read(), headOf(checkout, repository.env)]);
  const tree = head?.tree ?? (await repository.emptyTree());
  const candidates: Candidate[] = [];
  const complete = new Map<string, string>();
  for (const offer of batch.offers(request.version)) {
    const candidate = await candidateFor(repository, { ...offer, applied: offer.base }, attempt.selectionOf(offer));
    const { tree: whole } = await offer.uncommitted.spare(offer.version, offer.base);
    if ([offer.version, whole].includes(candidate.to)) complete.set(offer.id, offer.version);
    candidates.push(start.converts ? await asStored(repository, checkout, tree, candidate) : candidate);
  }
  const chosen = await attempt.choose(start, { repository, tree, root: null }, candidates);
  if (request.dryRun || chosen.steps.length === 0) return chosen;
  const commits = chosen.steps
    .filter(({ changes }) => changes.length > 0)
    .map(({ candidate, after }) => ({ tree: after, message: messageFor(store, candidate.id) }));
  if (commits.length === 0) throw new ZswError('no_patch', 'HEAD has these changes already.', 'No branch is needed.');
  attempt.signal.throwIfAborted();
  const tip = await createBranch(repository, checkout, { name, head: head?.commit ?? null, commits });
  for (const { candidate } of chosen.steps) {
    const result = complete.get(candidate.id);
    if (!result) continue;
    await repository.pin(candidate.id, pinsFor([tip]));
    const commit = { id: tip, branch: name, result };
    records.update(candidate.id, { commit, branched: result, branch: name, discarded: null });
  }
  return chosen;
}
