import type { Connection } from '@zsw/core/contract';
import { useState } from 'react';
import { Button } from '../../components/button.tsx';
import { type Option, Segmented, SelectField, TextField } from '../../components/fields.tsx';
import { FailureNote } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { useSubmission } from '../../host/use-submission.ts';
import { toast } from '../../state/toasts.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { t } from './messages.ts';

/** Unlike other forms this keeps no draft, since a draft is written to disk. */
export function ConnectForm() {
  const catalog = useWorkspace(({ catalog }) => catalog.data);
  const [type, setType] = useState<Connection['type']>('key');
  const [provider, setProvider] = useState('');
  const [key, setKey] = useState('');
  const [baseUrl, setBaseUrl] = useState('');
  const [model, setModel] = useState('');

  const { submit, isPending, failure } = useSubmission(async () => {
    const connection =
      type === 'key' ? { type, provider, key } : { type, baseUrl: baseUrl.trim(), model, key: key || undefined };
    const data = await call('engines.connect', { connection });
    useWorkspace.setState({ catalog: { data } });
    setKey('');
    toast(t('connected', { count: data.models.length }));
  });
  const providers = catalog?.providers.map(({ id, label }): Option => [id, label]) ?? [];

  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <Segmented
        label={t('how')}
        value={type}
        options={[
          ['key', t('key')],
          ['endpoint', t('endpoint')],
        ]}
        onChange={(next) => {
          setType(next);
          // A provider's key must not go to some other server.
          setKey('');
        }}
      />
      {type === 'key' ? (
        <>
          <SelectField
            label={t('provider')}
            value={provider}
            onChange={setProvider}
            options={[['', t('chooseProvider')], ...providers]}
          />
          <TextField
            label={t('key')}
            type="password"
            value={key}
            onChange={setKey}
            hint={catalog && t('keyHint', { engine: catalog.engine })}
          />
        </>
      ) : (
        <>
          <TextField
            label={t('baseUrl')}
            placeholder="http://localhost:11434/v1"
            hint={t('baseUrlHint')}
            value={baseUrl}
            onChange={setBaseUrl}
          />
          <div className="grid grid-cols-2 gap-3">
            <TextField label={t('model')} value={model} onChange={setModel} />
            <TextField label={t('optionalKey')} type="password" value={key} onChange={setKey} />
          </div>
        </>
      )}
      <FailureNote failure={failure} />
      <Button type="submit" variant="accent" aria-busy={isPending} className="self-end">
        {t('connect')}
      </Button>
    </form>
  );
}
