import type { Run } from '@zsw/core/contract';
import { ChevronRight, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { isEnter } from '../../components/fields.tsx';
import { call } from '../../host/bridge.ts';
import { toast } from '../../state/toasts.ts';
import { type Comment, composeMessage, editComment, keyOf, removeComments, useComments } from './comments.ts';
import { t } from './messages.ts';

interface CommentBoxProps {
  id: string;
  comment: Comment;
  label: string;
  autoFocus?: boolean;
}

export function CommentBox({ id, comment, label, autoFocus }: CommentBoxProps) {
  const remove = () => removeComments(id, [comment]);
  return (
    <div className="flex rounded-lg border bg-raised py-1 pr-1 pl-3 font-sans text-[13px]/5 has-[textarea:focus]:border-accent">
      <label className="flex min-w-0 flex-1 flex-col py-1">
        <span className="truncate text-dim text-xs/5">{label}</span>
        <textarea
          // biome-ignore lint/a11y/noAutofocus: only where the user has just asked for the box.
          autoFocus={autoFocus}
          placeholder={t('commentPlaceholder')}
          value={comment.text}
          onChange={({ target }) => editComment(id, comment, target.value)}
          onBlur={() => comment.text.trim() === '' && remove()}
          onKeyDown={(event) => {
            if (!isEnter(event)) return;
            event.preventDefault();
            event.currentTarget.blur();
          }}
          className="field-sizing-content resize-none outline-none"
        />
      </label>
      <Button variant="quiet" icon={Trash2} label={t('deleteComment')} onClick={remove} />
    </div>
  );
}

/** Lists every unsent comment, including those whose line the agent has changed since, and sends them. */
export function CommentTray({ run: { id, slug }, onSent }: { run: Run; onSent(): void }) {
  const all = useComments(id);
  const [isOpen, setOpen] = useState(false);
  const written = all.filter(({ text }) => text.trim());
  if (written.length === 0 && !(isOpen && all.length > 0)) return null;

  async function send() {
    await call('agents.message', { id, text: composeMessage(written) });
    removeComments(id, written);
    setOpen(false);
    onSent();
    toast(t('sentToast', { name: slug }));
  }

  return (
    <div className="card m-3 mt-2 flex shrink-0 flex-col gap-1.5 p-1.5">
      <div className="flex justify-between">
        <Button variant="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight className={isOpen ? 'rotate-90' : undefined} />
          <span className="text-ink">{t('comments', { count: written.length })}</span>
        </Button>
        <ActionButton variant="accent" disabled={written.length === 0} action={send}>
          {t('sendComments')}
        </ActionButton>
      </div>
      {isOpen && (
        <div className="flex max-h-52 flex-col gap-1.5 overflow-y-auto">
          {all.map((comment) => (
            <CommentBox
              key={keyOf(comment)}
              id={id}
              comment={comment}
              label={`${comment.path}:${comment.line} · ${comment.quote}`}
            />
          ))}
        </div>
      )}
    </div>
  );
}
