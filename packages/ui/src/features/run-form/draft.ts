import { setDraft, setPreferences, usePreferences } from '../../state/preferences.ts';
import { navigate } from '../../state/route.ts';
import { toast } from '../../state/toasts.ts';
import { t } from './messages.ts';
import type { Draft, FieldName } from './request.ts';

const PREFIX = 'new-run ';

export interface Form {
  draft: Draft;
  field<Value extends string = string>(name: FieldName): { value: Value; onChange(value: string): void };
  toggle(name: FieldName): { checked: boolean; onChange(checked: boolean): void };
}

export function useForm(): Form {
  const drafts = usePreferences(({ drafts }) => drafts);
  const draft: Draft = (name) => drafts[PREFIX + name];
  return {
    draft,
    field: <Value>(name: FieldName) => ({
      value: (draft(name) ?? '') as Value,
      onChange: (value: string) => setDraft(PREFIX + name, value),
    }),
    toggle: (name) => ({
      checked: draft(name) === 'true',
      onChange: (checked) => setDraft(PREFIX + name, String(checked)),
    }),
  };
}

/** Everything goes, so that a choice such as full access never carries over to the next run unnoticed. */
export function clearForm(): void {
  const others = Object.entries(usePreferences.getState().drafts).filter(([key]) => !key.startsWith(PREFIX));
  setPreferences({ drafts: Object.fromEntries(others) });
}

/** Opens New run with just these fields. A task that was being written can be had back. */
export function replaceForm(fields: [name: string, text: string][]): void {
  const before = Object.entries(usePreferences.getState().drafts).flatMap(([key, text]): [string, string][] =>
    key.startsWith(PREFIX) ? [[key.slice(PREFIX.length), text]] : [],
  );
  clearForm();
  for (const [name, text] of fields) setDraft(PREFIX + name, text);
  navigate({ name: 'new-run' });
  if (before.some(([name, text]) => name === 'task' && text)) {
    toast(t('draftReplaced'), { label: t('undo'), run: () => replaceForm(before) });
  }
}

/** Opens New run on this agent file or workflow, in the current project. */
export function openNewRun(kind: 'agent' | 'workflow', name: string): void {
  setDraft(`${PREFIX}kind`, kind);
  setDraft(PREFIX + kind, name);
  for (const name of ['cwd', 'earlier', 'fork']) setDraft(PREFIX + name);
  navigate({ name: 'new-run' });
}
