import { type Environment, ZswError } from '../../contract/index.ts';
import { type Checkout, gitIn } from '../git/checkout.ts';
import { filteredAmong } from '../git/conversions.ts';
import { displayPath, type GitPath } from '../git/paths.ts';
import { isRegular, type Repository, type TreeEntry } from '../git/repository.ts';
import type { Candidate } from './combine.ts';

export async function assertNewBranch(checkout: Checkout, env: Environment, name: string): Promise<void> {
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
export async function asStored(
  repository: Repository,
  checkout: Checkout,
  headTree: string,
  candidate: Candidate,
): Promise<Candidate> {
  const changes = await repository.changes(candidate.from, candidate.to);
  const filtered = await filteredAmong(
    checkout,
    repository.env,
    changes.map(({ path }) => path),
  );
  const uncommitted = new Set((await repository.changes(headTree, candidate.from)).map(({ path }) => path));
  const stored = async (path: GitPath, entry: TreeEntry): Promise<TreeEntry> => {
    if (!isRegular(entry)) return entry;
    const [input] = await repository.readBlobs([entry.id]);
    const args = ['hash-object', '-w', '--stdin', `--path=${displayPath(path)}`];
    return { ...entry, id: (await gitIn(checkout, repository.env, args, { input })).text };
  };
  const from: [GitPath, TreeEntry][] = [];
  const to: [GitPath, TreeEntry][] = [];
  for (const { path, before, after } of changes.filter(({ path }) => !filtered.has(path))) {
    const storedBefore = await stored(path, before);
    // Git leaves alone a file that was committed unconverted.
    if (storedBefore.id !== before.id && !uncommitted.has(path)) continue;
    from.push([path, storedBefore]);
    to.push([path, await stored(path, after)]);
  }
  return {
    ...candidate,
    from: await repository.edit(candidate.from, from),
    to: await repository.edit(candidate.to, to),
  };
}

/** Makes a commit of each tree, in the user's name, and a branch at the last. */
export async function createBranch(
  checkout: Checkout,
  env: Environment,
  { name, head, commits }: { name: string; head: string | null; commits: { tree: string; message: string }[] },
): Promise<void> {
  const identity = await gitIn(checkout, env, ['var', 'GIT_COMMITTER_IDENT'], { exitCodes: [0, 128] });
  const settings = identity.exitCode === 0 ? [] : ['user.name=zsw', 'user.email=zsw@localhost'];
  let tip = head;
  for (const { tree, message } of commits) {
    const parents = tip ? ['-p', tip] : [];
    tip = (await gitIn(checkout, env, ['commit-tree', tree, ...parents], { input: message, settings })).text;
  }
  await gitIn(checkout, env, ['update-ref', '--stdin'], { input: `create refs/heads/${name} ${tip}\n` });
}
