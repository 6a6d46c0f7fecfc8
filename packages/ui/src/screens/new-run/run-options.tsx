import type { Access } from '@zsw/core/contract';
import { MAX_ATTEMPTS } from '@zsw/core/contract/choices';
import { named, type Option, SelectField, TextField } from '../../components/fields.tsx';
import type { Form } from '../../features/run-form/draft.ts';
import { attemptCount, attemptsAcross } from '../../features/run-form/request.ts';
import { useQuery } from '../../host/use-query.ts';
import { AccessField } from '../../runs/access-field.tsx';
import { t as tRuns } from '../../runs/messages.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { AgentLimits } from './agent-limits.tsx';
import { AttemptChoices } from './attempt-choices.tsx';
import { t } from './messages.ts';

interface RunOptionsProps {
  form: Form;
  cwd: string | null;
  isSample: boolean;
  defaultAccess: Access | undefined;
}

const defaultLabel = (name: string | undefined): string => (name ? t('defaultIs', { name }) : t('default'));

export function RunOptions({ form, cwd, isSample, defaultAccess = 'workspace' }: RunOptionsProps) {
  const { draft, field } = form;
  const isAgent = draft('kind') !== 'workflow';
  const agents = useQuery('library.agents', isAgent && cwd ? { cwd } : null).data?.filter(({ error }) => !error) ?? [];
  const agent = agents.find(({ name }) => name === draft('agent'));

  const ownCatalog = useWorkspace(({ catalog }) => catalog);
  const engines = useQuery('engines.list', {}).data?.filter(({ problem }) => !problem) ?? [];
  const engine = draft('engine') || undefined;
  const defaultEngine = agent?.engine ?? ownCatalog.data?.engine;
  const wanted = engine ?? agent?.engine ?? undefined;
  const can = useQuery('engines.capabilities', { engine: wanted }).data;
  const hasOtherModels = isSample || wanted !== undefined;
  const otherCatalog = useQuery('engines.models', hasOtherModels ? { engine: wanted, cwd: cwd ?? undefined } : null);
  const acrossEngines = attemptsAcross(draft, 'engines');
  const mixed = Math.max(acrossEngines.length, attemptsAcross(draft, 'models').length);
  const models = (hasOtherModels ? otherCatalog : ownCatalog).data?.models ?? [];
  const engineIds = engines.map(({ id }) => id);
  const modelNames = models.map(({ name }) => name);
  const runners = engines.find(({ id }) => id === (engine ?? defaultEngine))?.runners ?? can?.runners ?? [];
  const defaultModel = agent?.model ?? models.find(({ isDefault }) => isDefault)?.name;
  const thinkingLevels = models.find(({ name }) => name === (draft('model') || defaultModel))?.thinkingLevels ?? [];

  return (
    <div className="grid grid-cols-3 gap-3">
      {isAgent && <TextField label={t('name')} placeholder={t('namePlaceholder')} {...field('slug')} />}
      {isAgent && (
        <SelectField
          label={t('agentFile')}
          options={[['', t('none')], ...named(agents.map(({ name }) => name))]}
          {...field('agent')}
        />
      )}
      <SelectField
        label={t('engine')}
        options={[['', defaultLabel(acrossEngines.length > 0 ? undefined : defaultEngine)], ...named(engineIds)]}
        value={engine ?? ''}
        disabled={acrossEngines.length > 0}
        onChange={(id) => {
          field('engine').onChange(id);
          for (const name of ['model', 'models', 'thinking', 'runner'] as const) field(name).onChange('');
        }}
      />
      <SelectField
        label={t('model')}
        options={[['', defaultLabel(mixed > 0 ? undefined : defaultModel)], ...named(modelNames)]}
        disabled={mixed > 0}
        {...field('model')}
      />
      {isAgent && (
        <SelectField
          label={t('thinking')}
          disabled={(thinkingLevels.length === 0 || !can?.thinking) && !draft('thinking')}
          options={[['', t('default')], ...named(thinkingLevels)]}
          {...field('thinking')}
        />
      )}
      <SelectField
        label={t('runner')}
        options={[['', t('default')], ...runners.map((kind): Option => [kind, tRuns(`runner-${kind}`)])]}
        {...field('runner')}
      />
      <TextField label={t('minutes')} type="number" min={1} placeholder={t('noLimit')} {...field('minutes')} />
      {!isAgent && (
        <TextField
          label={t('agentMinutes')}
          type="number"
          min={1}
          placeholder={t('noLimit')}
          {...field('agentMinutes')}
        />
      )}
      <div className="col-span-2">
        <AccessField
          label={t('access')}
          levels={can?.access}
          {...field('access')}
          value={(draft('access') as Access | undefined) ?? defaultAccess}
        />
      </div>
      {isAgent && (
        <TextField
          label={t('attempts')}
          hint={t('attemptsHint')}
          type="number"
          min={Math.max(1, mixed)}
          max={MAX_ATTEMPTS}
          placeholder="1"
          className="col-start-1"
          {...field('attempts')}
        />
      )}
      {attemptCount(draft) > 1 && (engines.length > 1 || acrossEngines.length > 0) && (
        <AttemptChoices form={form} of="engines" names={engineIds} />
      )}
      {attemptCount(draft) > 1 && acrossEngines.length === 0 && (
        <AttemptChoices form={form} of="models" names={modelNames} />
      )}
      {isAgent && <AgentLimits form={form} can={can} />}
    </div>
  );
}
