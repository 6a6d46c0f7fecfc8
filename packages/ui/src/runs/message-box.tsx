import type { Delivery } from '@zsw/core/contract';
import { Check } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { isEnter } from '../components/fields.tsx';
import { FailureNote } from '../components/states.tsx';
import { call } from '../host/bridge.ts';
import { refreshQueries } from '../host/use-query.ts';
import { useSubmission } from '../host/use-submission.ts';
import { readDraft, useDraft } from '../state/preferences.ts';
import { t } from './messages.ts';

export function MessageBox({ id, autoFocus }: { id: string; autoFocus?: boolean }) {
  const draftKey = `message ${id}`;
  const [text, setText] = useDraft(draftKey);
  const [delivery, setDelivery] = useState<Delivery | null>(null);
  const isBlank = text.trim() === '';
  const { submit, isPending, failure } = useSubmission(async () => {
    if (isBlank) return;
    setDelivery((await call('agents.message', { id, text })).delivery);
    refreshQueries();
    // What was typed while the message was on its way is the start of the next.
    setText((readDraft(draftKey) ?? '').replace(text, ''));
  });

  return (
    <div className="flex flex-col gap-1.5">
      <FailureNote failure={failure} />
      <p role="status" className="flex items-center gap-1.5 text-dim text-xs empty:hidden">
        {delivery && <Check className="text-good" />}
        {delivery && t(`delivery-${delivery}`)}
      </p>
      <div className="card flex items-end gap-2 p-1.5 has-[textarea:focus]:border-accent">
        <textarea
          // biome-ignore lint/a11y/noAutofocus: only where the user has just asked for the box.
          autoFocus={autoFocus}
          aria-label={t('message')}
          placeholder={t('messagePlaceholder')}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setDelivery(null);
          }}
          onKeyDown={(event) => isEnter(event) && submit(event)}
          className="field-sizing-content max-h-48 min-w-0 flex-1 resize-none px-1.5 py-1 outline-none"
        />
        <Button variant={isBlank ? 'plain' : 'accent'} disabled={isBlank} aria-busy={isPending} onClick={submit}>
          {t('send')}
        </Button>
      </div>
    </div>
  );
}
