import { Toast } from '@base-ui/react/toast';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { useEffect } from 'react';
import { Button } from '../components/button.tsx';
import { toasts } from '../state/toasts.ts';
import { explainIncidents } from './incidents.ts';
import { t } from './messages.ts';

export function Toaster() {
  useEffect(explainIncidents, []);
  return (
    <Toast.Provider toastManager={toasts}>
      <Toast.Viewport
        aria-label={t('notifications')}
        className="fixed bottom-9 left-2 z-40 flex w-80 flex-col-reverse gap-2 outline-none"
      >
        <ToastList />
      </Toast.Viewport>
    </Toast.Provider>
  );
}

function ToastList() {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      swipeDirection={[]}
      className="popup flex items-start gap-2 p-1.5 pl-3 transition duration-150 data-limited:hidden data-starting-style:translate-y-2 data-ending-style:opacity-0 data-starting-style:opacity-0"
    >
      {toast.type === 'failure' ? (
        <CircleAlert className="mt-[7px] text-bad" />
      ) : (
        <CircleCheck className="mt-[7px] text-good" />
      )}
      <div className="verbatim max-h-48 min-w-0 flex-1 overflow-y-auto py-1">
        <Toast.Title render={<p />} />
        <Toast.Description className="text-dim" />
      </div>
      <Toast.Action render={<Button />} />
      {/* By default it is hidden from screen readers, yet takes the focus. */}
      <Toast.Close aria-hidden={false} render={<Button variant="quiet" icon={X} label={t('close')} />} />
    </Toast.Root>
  ));
}
