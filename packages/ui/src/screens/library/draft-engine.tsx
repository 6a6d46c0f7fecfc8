import { named, type Option, SelectField } from '../../components/fields.tsx';
import { useQuery } from '../../host/use-query.ts';
import { t } from './messages.ts';

interface EngineAndModelProps {
  cwd: string;
  engine: string;
  model: string;
  setEngine(id: string): void;
  setModel(name: string): void;
}

const orDefault = (names: string[]): Option[] => [['', t('default')], ...named(names)];

export function EngineAndModel({ cwd, engine, model, setEngine, setModel }: EngineAndModelProps) {
  const engines = useQuery('engines.list', {}).data?.filter(({ problem }) => !problem) ?? [];
  const models = useQuery('engines.models', { engine: engine || undefined, cwd }).data?.models ?? [];
  return (
    <div className="grid flex-1 grid-cols-2 gap-3">
      <SelectField
        label={t('engine')}
        options={orDefault(engines.map(({ id }) => id))}
        value={engine}
        onChange={(id) => {
          setEngine(id);
          setModel('');
        }}
      />
      <SelectField
        label={t('model')}
        options={orDefault(models.map(({ name }) => name))}
        value={model}
        onChange={setModel}
      />
    </div>
  );
}
