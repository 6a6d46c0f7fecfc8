import type { ApplyPreview, CallInput, Changes, Rejection, Run } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { toast } from '../../state/toasts.ts';
import { t } from './messages.ts';
import { unapplied } from './review.ts';
import { fileTick, isHunkTicked, overallTick, type Ticks } from './ticks.ts';

const MOST_NAMED = 3;

/** `version` is what the user saw, which is what they get even if the agent has gone on since. */
export type Selection = Pick<CallInput<'patches.apply'>, 'version' | 'paths' | 'hunks'>;

export function nameSome(names: string[]): string {
  const named = names.slice(0, MOST_NAMED).join(', ');
  return names.length > MOST_NAMED ? t('andMore', { named, count: names.length - MOST_NAMED }) : named;
}

export const describeRejection = ({ reason, files, brokenAlready }: Rejection): string =>
  brokenAlready ? t('brokenAlready') : t(reason, { files: nameSome(files) });

export async function selectionOf(id: string, { from, to, files }: Changes, ticks: Ticks): Promise<Selection> {
  if (overallTick(ticks, unapplied(files)) === true) return { version: to };
  const paths: string[] = [];
  const hunks: Selection['hunks'] = [];
  for (const { path } of files) {
    if (fileTick(ticks, path) === true) paths.push(path);
    if (fileTick(ticks, path) !== 'mixed') continue;
    const diff = await call('patches.diff', { id, from, to, path });
    const all = diff.kind === 'text' ? diff.hunks : [];
    const indexes = all.flatMap((hunk, index) => (isHunkTicked(ticks, path, hunk) ? [index] : []));
    if (indexes.length > 0) hunks.push({ path, indexes });
  }
  // To the host, no selection means everything.
  if (paths.length + hunks.length === 0) throw new ZswError('invalid_input', t('nothingTicked'), t('tickSomething'));
  return { version: to, ...(paths.length > 0 && { paths }), ...(hunks.length > 0 && { hunks }) };
}

/** Nothing watches the checkout, so an edit from outside may have outdated the "Checks pass" that the user acts on. */
export async function assertStillChecked({ id }: Run, shown: ApplyPreview | undefined): Promise<void> {
  if (!shown?.check?.passed || (await call('patches.preview', { id })).check?.passed) return;
  refreshQueries();
  throw new ZswError('patch_conflict', t('checkOutdated'), t('checkOutdatedRemedy'));
}

export async function writePatch({ id }: Run, selection: Selection): Promise<void> {
  // Whether every other patch applies depends on the checkout.
  const { rejected } = await call('patches.apply', { ids: [id], ...selection }).finally(refreshQueries);
  if (rejected[0]) throw new ZswError('patch_conflict', describeRejection(rejected[0]), t('nothingWritten'));
}

export async function applyPatch(run: Run, selection: Selection = {}): Promise<void> {
  await writePatch(run, selection);
  toast(t('appliedToast', { name: run.slug }), { label: t('undo'), run: () => undoPatch(run) });
}

export async function undoPatch({ id, slug }: Run): Promise<void> {
  await call('patches.undo', { id }).finally(refreshQueries);
  toast(t('undoneToast', { name: slug }));
}

export const restorePatch = ({ id }: Run) => call('patches.restore', { id });

export async function discardPatch(run: Run): Promise<void> {
  await call('patches.discard', { id: run.id });
  toast(t('discardedToast', { name: run.slug }), { label: t('undo'), run: () => restorePatch(run) });
}

export async function redoPatch({ id, slug }: Run): Promise<void> {
  const { conflicts } = await call('patches.redo', { id }).finally(refreshQueries);
  toast(t(conflicts.length > 0 ? 'redoingToast' : 'movedToast', { name: slug }));
}

export async function commitPatch({ id }: Run, selection: Selection, branch: string): Promise<void> {
  const { rejected } = await call('patches.apply', { ids: [id], ...selection, branch }).finally(refreshQueries);
  if (rejected[0]) {
    const message = t('branchConflict', { files: nameSome(rejected[0].files) });
    throw new ZswError('patch_conflict', message, t('branchConflictRemedy'));
  }
  toast(t('committedToast', { branch }));
}

/** As a download, for which the shell asks where to put it. */
export async function savePatch({ id, slug }: Run): Promise<void> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let offset: number | null = 0; offset !== null; ) {
    const part: { base64: string; next: number | null } = await call('patches.read', { id, offset });
    parts.push(Uint8Array.fromBase64(part.base64));
    offset = part.next;
  }
  const href = URL.createObjectURL(new Blob(parts));
  Object.assign(document.createElement('a'), { href, download: `${slug}.patch` }).click();
  URL.revokeObjectURL(href);
}
