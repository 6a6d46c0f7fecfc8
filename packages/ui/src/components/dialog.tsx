import { Dialog as BaseDialog } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { t } from './messages.ts';

interface DialogProps {
  title: string;
  /** The content fills the dialog, and the title is only spoken. */
  bare?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, bare, onClose, children }: DialogProps) {
  return (
    <BaseDialog.Root open onOpenChange={onClose}>
      <BaseDialog.Portal>
        <BaseDialog.Backdrop className="fixed inset-0 z-20 bg-shade/40" />
        <BaseDialog.Popup className="popup fixed inset-x-0 top-[14vh] z-20 mx-auto max-h-[76vh] w-lg overflow-y-auto">
          <BaseDialog.Title className={bare ? 'sr-only' : 'verbatim px-4 pt-4 pr-12 font-semibold text-[15px]'}>
            {title}
          </BaseDialog.Title>
          {bare ? (
            children
          ) : (
            <>
              <div className="flex flex-col gap-4 p-4">{children}</div>
              <Button
                variant="quiet"
                icon={X}
                label={t('close')}
                onClick={onClose}
                className="absolute top-3 right-3"
              />
            </>
          )}
        </BaseDialog.Popup>
      </BaseDialog.Portal>
    </BaseDialog.Root>
  );
}
