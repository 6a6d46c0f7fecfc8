import { Toast } from '@base-ui/react/toast';
import { toFailure } from '@zsw/core/contract/errors';
import { describeFailure } from '../i18n/host-wording.ts';

const UNDO_MS = 10_000;

export const toasts = Toast.createToastManager();

interface ToastAction {
  label: string;
  run(): unknown;
}

export function toast(title: string, action?: ToastAction): void {
  const id: string = toasts.add({
    title,
    ...(action && {
      timeout: UNDO_MS,
      actionProps: {
        children: action.label,
        onClick() {
          toasts.close(id);
          void attempt(action.run);
        },
      },
    }),
  });
}

/** Stays until it is closed, since its remedy has to be read. */
export function toastFailure(error: unknown): void {
  const failure = toFailure(error);
  const { title, hint } = describeFailure(failure);
  toasts.add({ id: failure.message, type: 'failure', title, description: hint, timeout: 0 });
}

/** For an action that has no place of its own to show a failure. */
export const attempt = (action: () => unknown): Promise<unknown> => Promise.try(action).catch(toastFailure);
