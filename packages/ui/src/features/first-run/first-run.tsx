import { FlaskConical } from 'lucide-react';
import { ActionButton, Button } from '../../components/button.tsx';
import { Note } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { navigate } from '../../state/route.ts';
import { setDirectory } from '../../state/workspace.ts';
import { ConnectForm } from './connect-form.tsx';
import { t } from './messages.ts';

export function FirstRun() {
  return (
    <div className="m-auto flex w-full max-w-xl flex-col gap-4 pb-8">
      <div className="pb-2">
        <h2 className="pb-1.5 font-semibold text-2xl tracking-tight">{t('welcome')}</h2>
        <p className="text-dim text-sm">{t('pitch')}</p>
      </div>
      <div className="card flex flex-col gap-3 p-4">
        <h3 className="font-semibold text-sm">{t('connectTitle')}</h3>
        <ConnectForm />
      </div>
      <div className="card flex items-center gap-6 p-4">
        <div>
          <h3 className="font-semibold text-sm">{t('sampleTitle')}</h3>
          <p className="pt-1 text-dim">{t('sampleHint')}</p>
        </div>
        <SampleButton />
      </div>
    </div>
  );
}

async function openSample(): Promise<void> {
  setDirectory((await call('sample.open', {})).project);
  navigate({ name: 'overview' });
}

export function SampleButton() {
  return (
    <ActionButton icon={FlaskConical} action={openSample}>
      {t('openSample')}
    </ActionButton>
  );
}

export function NoModelNote() {
  return (
    <Note level="info" title={t('noModel')}>
      <Button onClick={() => navigate({ name: 'settings' })}>{t('connectTitle')}</Button>
    </Note>
  );
}
