import type { ApplyPreview, ApplyResult, Rejection, Run } from '@zsw/core/contract';
import { ZswError } from '@zsw/core/contract/errors';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { joinFacts } from '../../i18n/format.ts';
import { toast } from '../../state/toasts.ts';
import { t } from './messages.ts';
import { updateReview } from './review.ts';
import type { Selection } from './selection.ts';

const MOST_NAMED = 3;
const NAMED_LENGTH = 40;

export const nameCommand = (command: string): string =>
  command.length > NAMED_LENGTH ? `${command.slice(0, NAMED_LENGTH)}…` : command;

export function nameSome(names: string[]): string {
  const named = names.slice(0, MOST_NAMED).join(', ');
  return names.length > MOST_NAMED ? t('andMore', { named, count: names.length - MOST_NAMED }) : named;
}

export const describeRejection = ({ reason, files, brokenAlready }: Rejection): string =>
  brokenAlready ? t('brokenAlready') : t(reason, { files: nameSome(files) });

/** Nothing watches the checkout, so an edit from outside may have outdated the "Checks pass" that the user acts on. */
export async function assertStillChecked({ id }: Run, shown: ApplyPreview | undefined): Promise<void> {
  const passes = (preview?: ApplyPreview) => (preview?.check ?? preview?.otherCheck)?.passed;
  if (!passes(shown) || passes(await call('patches.preview', { id }))) return;
  refreshQueries();
  throw new ZswError('patch_conflict', t('checkOutdated'), t('checkOutdatedRemedy'));
}

export async function assertWritten(applying: Promise<ApplyResult>): Promise<ApplyResult> {
  // Whether every other patch applies depends on the checkout.
  const result = await applying.finally(refreshQueries);
  const [rejection] = result.rejected;
  if (rejection) throw new ZswError('patch_conflict', describeRejection(rejection), t('nothingWritten'));
  return result;
}

export const describeSpared = (files: string[]): string => t('spared', { files: nameSome(files) });

/** The notice's Undo reverses this apply alone, and not what was applied before it. */
export async function applyPatch({ id, slug: name }: Run, selection: Selection): Promise<void> {
  const { entry, leftOut } = await assertWritten(call('patches.apply', { ids: [id], ...selection }));
  updateReview(id, () => ({ isChoiceApplied: true }));
  const spared = leftOut?.[0] && describeSpared(leftOut[0].files);
  if (!entry) return toast(joinFacts(t('nothingNewToast'), spared));
  async function undo() {
    await undoEntry(entry as number);
    toast(t('undoneToast', { name }));
  }
  toast(joinFacts(t('appliedToast', { name }), spared), { label: t('undo'), run: undo });
}

export const undoEntry = (entry: number) => call('patches.undoEntry', { entry }).finally(refreshQueries);

export async function undoPatch({ id, slug }: Run): Promise<void> {
  await call('patches.undo', { id }).finally(refreshQueries);
  toast(t('undoneToast', { name: slug }));
}

export const restorePatch = ({ id }: Run) => call('patches.restore', { id });

export async function discardPatch(run: Run): Promise<void> {
  const { partlyApplied } = await call('patches.discard', { id: run.id });
  toast(t(partlyApplied ? 'restDiscardedToast' : 'discardedToast', { name: run.slug }), {
    label: t('undo'),
    run: () => restorePatch(run),
  });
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
