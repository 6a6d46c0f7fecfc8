import type { SettingsFile } from '@zsw/core/contract';
import { named, SelectField } from '../../components/fields.tsx';
import { FailureNote, Spinner } from '../../components/states.tsx';
import { ConnectForm } from '../../features/first-run/connect-form.tsx';
import { loadCatalog, useWorkspace } from '../../state/workspace.ts';
import { t } from './messages.ts';
import { saveSettings } from './save.ts';

export function ModelSettings({ settings: { engines } }: SettingsFile) {
  const { data, failure } = useWorkspace(({ catalog }) => catalog);
  if (!data) return failure ? <FailureNote failure={failure} /> : <Spinner />;

  const { engine, models } = data;
  async function setModel(model: string): Promise<void> {
    await saveSettings({
      engines: { ...engines, [engine]: { aliases: {}, ...engines[engine], model: model || undefined } },
    });
    await loadCatalog();
  }
  return (
    <>
      {models.length === 0 ? (
        <p className="text-attention">{t('noModels', { engine })}</p>
      ) : (
        <SelectField
          label={t('defaultModel')}
          hint={t('available', { engine, count: models.length })}
          value={engines[engine]?.model ?? ''}
          onChange={setModel}
          options={[['', t('enginesOwn')], ...named(models.map(({ name }) => name))]}
        />
      )}
      <hr className="-mx-4 my-1" />
      <ConnectForm />
    </>
  );
}
