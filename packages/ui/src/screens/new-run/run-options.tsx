import type { Access } from '@zsw/core/contract';
import { RUNNER_KINDS } from '@zsw/core/contract/choices';
import { type Option, SelectField, TextField } from '../../components/fields.tsx';
import { useQuery } from '../../host/use-query.ts';
import { AccessField } from '../../runs/access-field.tsx';
import { t as tRuns } from '../../runs/messages.ts';
import { useWorkspace } from '../../state/workspace.ts';
import type { Form } from './draft.ts';
import { t } from './messages.ts';

interface RunOptionsProps {
  form: Form;
  cwd: string | null;
  isSample: boolean;
  defaultAccess: Access | undefined;
}

const named = (name: string): Option => [name, name];

export function RunOptions({ form: { draft, field }, cwd, isSample, defaultAccess = 'workspace' }: RunOptionsProps) {
  const isAgent = draft('kind') !== 'workflow';
  const agents = useQuery('library.agents', isAgent && cwd ? { cwd } : null).data?.filter(({ error }) => !error) ?? [];
  const agent = agents.find(({ name }) => name === draft('agent'));

  const ownCatalog = useWorkspace(({ catalog }) => catalog);
  const sampleCatalog = useQuery('engines.models', isSample && cwd ? { cwd } : null);
  const models = (isSample ? sampleCatalog : ownCatalog).data?.models ?? [];
  const defaultModel = agent?.model ?? models.find(({ isDefault }) => isDefault)?.name;
  const thinkingLevels = models.find(({ name }) => name === (draft('model') || defaultModel))?.thinkingLevels ?? [];

  return (
    <div className="grid grid-cols-[repeat(auto-fill,minmax(230px,1fr))] gap-3">
      {isAgent && <TextField label={t('name')} placeholder={t('namePlaceholder')} {...field('slug')} />}
      {isAgent && (
        <SelectField
          label={t('agentFile')}
          options={[['', t('none')], ...agents.map(({ name }) => named(name))]}
          {...field('agent')}
        />
      )}
      <SelectField
        label={t('model')}
        options={[
          ['', defaultModel ? t('defaultIs', { name: defaultModel }) : t('default')],
          ...models.map(({ name }) => named(name)),
        ]}
        {...field('model')}
      />
      {isAgent && (
        <SelectField
          label={t('thinking')}
          disabled={thinkingLevels.length === 0 && !draft('thinking')}
          options={[['', t('default')], ...thinkingLevels.map(named)]}
          {...field('thinking')}
        />
      )}
      <SelectField
        label={t('runner')}
        options={[['', t('default')], ...RUNNER_KINDS.map((kind): Option => [kind, tRuns(`runner-${kind}`)])]}
        {...field('runner')}
      />
      <TextField label={t('minutes')} type="number" min={1} placeholder={t('noLimit')} {...field('minutes')} />
      <div className="col-span-full max-w-md">
        <AccessField
          label={t('access')}
          {...field('access')}
          value={(draft('access') as Access | undefined) ?? defaultAccess}
        />
      </div>
    </div>
  );
}
