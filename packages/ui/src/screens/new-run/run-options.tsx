import type { Access } from '@zsw/core/contract';
import { MAX_ATTEMPTS, RUNNER_KINDS } from '@zsw/core/contract/choices';
import { type Option, SelectField, TextField } from '../../components/fields.tsx';
import { useQuery } from '../../host/use-query.ts';
import { AccessField } from '../../runs/access-field.tsx';
import { t as tRuns } from '../../runs/messages.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { AttemptModels } from './attempt-models.tsx';
import type { Form } from './draft.ts';
import { t } from './messages.ts';
import { attemptCount, attemptModels } from './request.ts';

interface RunOptionsProps {
  form: Form;
  cwd: string | null;
  isSample: boolean;
  defaultAccess: Access | undefined;
}

const defaultLabel = (name: string | undefined): string => (name ? t('defaultIs', { name }) : t('default'));
const named = (name: string): Option => [name, name];

export function RunOptions({ form, cwd, isSample, defaultAccess = 'workspace' }: RunOptionsProps) {
  const { draft, field } = form;
  const isAgent = draft('kind') !== 'workflow';
  const agents = useQuery('library.agents', isAgent && cwd ? { cwd } : null).data?.filter(({ error }) => !error) ?? [];
  const agent = agents.find(({ name }) => name === draft('agent'));

  const ownCatalog = useWorkspace(({ catalog }) => catalog);
  const engines = useQuery('engines.list', {}).data?.filter(({ problem }) => !problem) ?? [];
  const engine = draft('engine') || undefined;
  const hasOtherModels = isSample || engine !== undefined;
  const otherCatalog = useQuery('engines.models', hasOtherModels ? { engine, cwd: cwd ?? undefined } : null);
  const models = (hasOtherModels ? otherCatalog : ownCatalog).data?.models ?? [];
  const runners = engines.find(({ id }) => id === (engine ?? ownCatalog.data?.engine))?.runners ?? RUNNER_KINDS;
  const defaultModel = agent?.model ?? models.find(({ isDefault }) => isDefault)?.name;
  const thinkingLevels = models.find(({ name }) => name === (draft('model') || defaultModel))?.thinkingLevels ?? [];

  return (
    <div className="grid grid-cols-3 gap-3">
      {isAgent && <TextField label={t('name')} placeholder={t('namePlaceholder')} {...field('slug')} />}
      {isAgent && (
        <SelectField
          label={t('agentFile')}
          options={[['', t('none')], ...agents.map(({ name }) => named(name))]}
          {...field('agent')}
        />
      )}
      <SelectField
        label={t('engine')}
        options={[['', defaultLabel(ownCatalog.data?.engine)], ...engines.map(({ id }) => named(id))]}
        value={engine ?? ''}
        onChange={(id) => {
          field('engine').onChange(id);
          for (const name of ['model', 'models', 'thinking', 'runner'] as const) field(name).onChange('');
        }}
      />
      <SelectField
        label={t('model')}
        options={[['', defaultLabel(defaultModel)], ...models.map(({ name }) => named(name))]}
        disabled={attemptModels(draft).length > 0}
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
        options={[['', t('default')], ...runners.map((kind): Option => [kind, tRuns(`runner-${kind}`)])]}
        {...field('runner')}
      />
      <TextField label={t('minutes')} type="number" min={1} placeholder={t('noLimit')} {...field('minutes')} />
      <div className="col-span-2">
        <AccessField
          label={t('access')}
          {...field('access')}
          value={(draft('access') as Access | undefined) ?? defaultAccess}
        />
      </div>
      {isAgent && (
        <TextField
          label={t('attempts')}
          hint={t('attemptsHint')}
          type="number"
          min={Math.max(1, attemptModels(draft).length)}
          max={MAX_ATTEMPTS}
          placeholder="1"
          className="col-start-1"
          {...field('attempts')}
        />
      )}
      {attemptCount(draft) > 1 && <AttemptModels form={form} names={models.map(({ name }) => name)} />}
    </div>
  );
}
