// Where a patch stands. The ledger says what was written, and the files say how much of that is still there.
import type { Checkout } from '../../git/checkout.ts';
import { diffStats } from '../../git/diff-stats.ts';
import { parseChanges, pathsOf, type TreeChange } from '../../git/entries.ts';
import { mergeOr, withFilesOf } from '../../git/merges.ts';
import type { GitPath } from '../../git/paths.ts';
import type { Repository } from '../../git/repository.ts';
import type { Application } from '../../store/ledger.ts';
import type { PatchRecord, Standing, State } from '../records.ts';

interface Evidence {
  id: string;
  repository: Repository;
  checkout: Checkout;
  /** A snapshot of the checkout, whose commit holds the uncommitted work too. */
  files: State;
  record: PatchRecord;
  /** The run's that are in force. */
  applications: Application[];
  /** It has had one, whether or not that was undone. */
  wasWritten: boolean;
}

const LOG = [
  'log',
  '--format=%x00%x00%S',
  '--raw',
  '-z',
  '-m',
  '--root',
  '--no-abbrev',
  '--no-renames',
  '--no-show-signature',
];

/** The commits that `revision` has gained since the patch was first written, newest first, each with its branch. */
async function commitsSince({ repository, checkout, applications, record }: Evidence, revision: string) {
  const input = (applications[0]?.tips ?? [record.base.head]).map((tip) => `^${tip}\n`).join('');
  const { stdout } = await repository.gitIn(checkout, [...LOG, '--ignore-missing', revision, '--stdin'], { input });
  return stdout
    .toString('latin1')
    .split(/\0{2,}/)
    .map((commit) => Buffer.from(`${commit}\0`, 'latin1'))
    .map((bytes) => ({ branch: bytes.toString('utf8', 0, bytes.indexOf(0)), changes: parseChanges(bytes) }));
}

/** The base, then the base with what had been applied after each write that is in force. */
export function writtenVersions({ base, carried }: PatchRecord, applications: Application[]): string[] {
  const versions = applications.flatMap(({ patch }) => (patch?.base === base.tree ? [patch.applied] : []));
  return [base.tree, ...(carried ? [carried] : []), ...versions];
}

/**
 * Of these files, those that have back every line that the patch removed, and none that it added: the shortest diff
 * from the patch to them leads through the base. An edit on a neighbouring line hides that from a merge.
 */
async function restoredAmong({ repository, record, files }: Evidence, applied: string, paths: Set<GitPath>) {
  const base = record.base.tree;
  const statsOf = async (from: string, to: string) => {
    const stats = await diffStats(repository, from, await withFilesOf(repository, from, to, (path) => paths.has(path)));
    return new Map(stats.map(({ path, added, removed }) => [path, { removed, size: added + removed }]));
  };
  const [patch, edits, both] = await Promise.all([
    statsOf(base, applied),
    statsOf(base, files.tree),
    statsOf(applied, files.tree),
  ]);
  // Where the patch only added lines, other lines in their place may be those, rewritten.
  const restored = [...patch].filter(
    ([path, { removed, size }]) => removed > 0 && size + (edits.get(path)?.size ?? 0) === both.get(path)?.size,
  );
  return new Set(restored.map(([path]) => path));
}

/** The last of the versions, less each hunk that could be applied to the files again. */
async function appliedIn(evidence: Evidence, versions: string[]): Promise<string> {
  const { repository, record } = evidence;
  const files = evidence.files.tree;
  const written = versions.at(-1) as string;
  const altered = new Set(pathsOf(await repository.changes(written, files)));
  if (altered.size === 0) return written;
  let applied = written;
  let editedOver: Set<GitPath> | undefined;
  for (const earlier of new Set(versions.slice(0, -1))) {
    if (!(await repository.changes(earlier, applied)).some(({ path }) => altered.has(path))) continue;
    const restored = await mergeOr(repository, [earlier, files, applied], files);
    editedOver ??= restored.conflicts;
    applied = (await mergeOr(repository, [restored.tree, applied, files], applied)).tree;
  }
  if (!editedOver?.size) return applied;
  const unknown = editedOver.difference(new Set(pathsOf(await repository.changes(written, applied))));
  const commits = await commitsSince(evidence, evidence.files.head);
  const edited = new Set(commits.flatMap(({ changes }) => pathsOf(changes)));
  // A file that is older than the write has none of it. Lines that were rewritten since do not tell.
  const restored = await restoredAmong(evidence, written, editedOver);
  const isAbsent = (path: GitPath): boolean => restored.has(path) || (unknown.has(path) && !edited.has(path));
  applied = await withFilesOf(repository, applied, record.applied, (path) => unknown.has(path));
  return withFilesOf(repository, applied, record.base.tree, isAbsent);
}

/** A branch on which the user has committed these files just as they were written. */
async function branchWithFiles(evidence: Evidence, paths: GitPath[]): Promise<string | undefined> {
  const { repository, applications } = evidence;
  const keyOf = ({ path, after }: TreeChange): string => `${after.id} ${path}`;
  const written = new Map<GitPath, string>();
  for (const { before, after } of applications) {
    for (const change of await repository.changes(before, after)) written.set(change.path, keyOf(change));
  }
  const wanted = new Set(paths.map((path) => written.get(path)));
  for (const { branch, changes } of await commitsSince(evidence, '--branches')) {
    for (const change of changes) wanted.delete(keyOf(change));
    if (wanted.size === 0) return branch;
  }
  return undefined;
}

async function branchWithCommit(
  { repository, checkout, record, id: runId }: Evidence,
  { id, branch }: NonNullable<PatchRecord['commit']>,
): Promise<string | undefined> {
  if (!id) {
    const search = ['log', '-1', '--format=%S', '--no-show-signature', '--fixed-strings', `--grep=Zsw-Run: ${runId}`];
    const range = ['--branches', '--remotes', '--ignore-missing', `^${record.base.head}`];
    return (await repository.gitIn(checkout, [...search, ...range])).text || undefined;
  }
  const args = ['for-each-ref', '--format=%(refname:lstrip=2)', `--contains=${id}`, 'refs/heads', 'refs/remotes'];
  const names = (await repository.gitIn(checkout, args)).text.split('\n');
  return names.find((name) => name === branch) ?? (names[0] || undefined);
}

export async function standingOf(evidence: Evidence): Promise<Standing> {
  const { repository, record, applications } = evidence;
  const files = evidence.files.tree;
  const { commit, result } = record;
  const versions = writtenVersions(record, applications);
  let applied = versions.length > 1 ? await appliedIn(evidence, versions) : record.base.tree;
  let branch: string | undefined;
  const isBranched = commit?.result === result?.tree;
  if (result && applied !== result.tree && (isBranched || (evidence.wasWritten && applications.length === 0))) {
    // The branch may have been merged or checked out, or git may have brought back what an undo took out.
    const { tree, conflicts } = await repository.merge(applied, files, result.tree);
    if (tree === files && conflicts.length === 0) applied = result.tree;
    else if (commit && isBranched) branch = await branchWithCommit(evidence, commit);
  }
  if (!branch && result && applied !== result.tree && versions.at(-1) === result.tree && applications.length > 0) {
    const missing = pathsOf(await repository.changes(applied, result.tree));
    branch = await branchWithFiles(evidence, missing);
  }
  return { applied, branched: branch && result ? result.tree : null, branch };
}
