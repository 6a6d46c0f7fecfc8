import type { Settings, SettingsFile } from '@zsw/core/contract';
import { useState } from 'react';
import { isEnter, type Option, SelectField, TextField } from '../../components/fields.tsx';
import { FailureNote, Spinner } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { AccessField } from '../../runs/access-field.tsx';
import { attempt } from '../../state/toasts.ts';
import { loadCatalog, useWorkspace } from '../../state/workspace.ts';
import { ConnectForm } from '../first-run/connect-form.tsx';
import { t } from './messages.ts';

export const saveSettings = (changes: Partial<Settings>) =>
  attempt(() => call('settings.update', changes).finally(refreshQueries));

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
          options={[['', t('enginesOwn')], ...models.map(({ name }): Option => [name, name])]}
        />
      )}
      <hr className="-mx-4 my-1" />
      <ConnectForm />
    </>
  );
}

export function RunSettings({ file, settings: { maxConcurrent, workflow, access } }: SettingsFile) {
  return (
    <>
      <div className="grid grid-cols-3 gap-3">
        <Count
          label={t('maxConcurrent')}
          value={maxConcurrent}
          onCommit={(maxConcurrent) => saveSettings({ maxConcurrent })}
        />
        <Count
          label={t('workflowConcurrent')}
          value={workflow.maxConcurrent}
          onCommit={(maxConcurrent) => saveSettings({ workflow: { ...workflow, maxConcurrent } })}
        />
        <Count
          label={t('workflowAgents')}
          value={workflow.maxAgents}
          onCommit={(maxAgents) => saveSettings({ workflow: { ...workflow, maxAgents } })}
        />
      </div>
      <AccessField label={t('access')} value={access} onChange={(access) => saveSettings({ access })} />
      <p className="wrap-anywhere text-dim text-xs">{t('storedIn', { file })}</p>
    </>
  );
}

/** Saved when the user leaves it, since "1" on the way to "16" would be obeyed at once. */
function Count({
  label,
  value,
  onCommit,
}: {
  label: string;
  value: number;
  onCommit(value: number): Promise<unknown>;
}) {
  const [typed, setTyped] = useState<string | null>(null);
  async function commit(): Promise<void> {
    if (typed) await onCommit(Number(typed));
    setTyped(null);
  }
  return (
    <TextField
      label={label}
      type="number"
      min={1}
      value={typed ?? String(value)}
      onChange={setTyped}
      onBlur={commit}
      onKeyDown={(event) => isEnter(event) && commit()}
    />
  );
}
