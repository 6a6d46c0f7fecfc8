import clsx from 'clsx';
import { Copy, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { useSubmission } from '../host/use-submission.ts';
import { attempt, toast } from '../state/toasts.ts';
import { t } from './messages.ts';

const VARIANTS = {
  primary: 'border-transparent bg-accent font-semibold text-on-accent hover:bg-accent/90',
  accent: 'border-accent/30 bg-accent/12 text-accent hover:bg-accent/20',
  plain: 'bg-raised hover:border-dim/50',
  quiet: 'border-transparent text-dim hover:bg-raised hover:text-ink',
  danger: 'border-bad/30 bg-bad/12 text-bad hover:bg-bad/20',
};

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
  /** Names a button that has only an icon. */
  label?: string;
}

export function Button({ variant = 'plain', icon: Icon, label, className, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      // Enter clicks again and again while it is held down.
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      className={clsx(
        'inline-flex h-7 shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium transition-colors',
        'focus-visible:outline-offset-1 disabled:pointer-events-none disabled:opacity-45 aria-busy:cursor-progress aria-busy:opacity-60',
        children ? 'px-2.5' : 'w-7',
        VARIANTS[variant],
        className,
      )}
      {...props}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

/** Shows that its action is under way, ignores clicks meanwhile, and reports a failure as a toast. */
export function ActionButton({ action, ...props }: ButtonProps & { action(): unknown }) {
  const { submit, isPending } = useSubmission(() => attempt(action));
  // The second click of a double click could land on the next request, which has just moved under the pointer.
  return <Button aria-busy={isPending} onClick={({ detail: clicks }) => clicks < 2 && submit()} {...props} />;
}

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  toast(t('copied'));
}

export function CopyButton({ text }: { text: string }) {
  return <ActionButton variant="quiet" icon={Copy} label={t('copy')} action={() => copyText(text)} />;
}
