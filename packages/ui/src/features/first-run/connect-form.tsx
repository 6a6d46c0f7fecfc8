import type { Connection, Login, ModelCatalog } from '@zsw/core/contract';
import { useState } from 'react';
import { Button } from '../../components/button.tsx';
import { type Option, Segmented, SelectField, TextField } from '../../components/fields.tsx';
import { onDemand } from '../../components/on-demand.tsx';
import { FailureNote } from '../../components/states.tsx';
import { call, desktop } from '../../host/bridge.ts';
import { refreshQueries, useQuery } from '../../host/use-query.ts';
import { useSubmission } from '../../host/use-submission.ts';
import { attempt, toast } from '../../state/toasts.ts';
import { loadCatalog } from '../../state/workspace.ts';
import { t } from './messages.ts';

const LoginTerminal = onDemand(() => import('./login-terminal.tsx'));

/** The one engine that zsw sets up, whichever is the default. */
const engine = 'pi';

async function announce({ models }: ModelCatalog): Promise<void> {
  await loadCatalog();
  refreshQueries();
  toast(t('connected', { count: models.length }));
}

/** Unlike other forms this keeps no draft, since a draft is written to disk. */
export function ConnectForm() {
  const catalog = useQuery('engines.models', { engine }).data;
  const [type, setType] = useState<Connection['type'] | 'account'>('key');
  const [provider, setProvider] = useState('');
  const [key, setKey] = useState('');
  const [baseUrl, setBaseUrl] = useState('');
  const [model, setModel] = useState('');
  const [login, setLogin] = useState<Login>();

  const { submit, isPending, failure } = useSubmission(async () => {
    // A browser's user may be on another machine than the host.
    if (type === 'account') return setLogin({ provider, apiKey: false, browser: desktop !== undefined });
    const connection =
      type === 'key' ? { type, provider, key } : { type, baseUrl: baseUrl.trim(), model, key: key || undefined };
    await announce(await call('engines.connect', { engine, connection }));
    setKey('');
  });
  const providers = (type === 'account' ? catalog?.accounts : catalog?.providers) ?? [];

  if (login) {
    const close = () => setLogin(undefined);
    const finish = () => attempt(() => call('engines.models', { engine }).then(announce).finally(close));
    return <LoginTerminal login={login} onLoggedIn={finish} onClose={close} />;
  }
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <Segmented
        label={t('how')}
        value={type}
        options={[
          ['key', t('key')],
          ...(catalog?.accounts ? [['account', t('account')] as Option<'account'>] : []),
          ['endpoint', t('endpoint')],
        ]}
        onChange={(next) => {
          setType(next);
          setProvider('');
          // A provider's key must not go to some other server.
          setKey('');
        }}
      />
      {type !== 'endpoint' && (
        <SelectField
          label={t('provider')}
          required
          value={provider}
          onChange={setProvider}
          options={[['', t('chooseProvider')], ...providers.map(({ id, label }): Option => [id, label])]}
        />
      )}
      {type === 'key' && (
        <TextField label={t('key')} type="password" value={key} onChange={setKey} hint={t('keyHint', { engine })} />
      )}
      {type === 'endpoint' && (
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
      <div className="flex justify-end gap-2">
        {type === 'key' && provider && (
          <Button variant="quiet" onClick={() => setLogin({ provider, apiKey: true, browser: true })}>
            {t('stepByStep')}
          </Button>
        )}
        <Button type="submit" variant="accent" aria-busy={isPending}>
          {t(type === 'account' ? 'signIn' : 'connect')}
        </Button>
      </div>
    </form>
  );
}
