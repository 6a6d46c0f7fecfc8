import type { EngineStatus } from '@zsw/core/contract';
import { Badge } from '../../components/badge.tsx';
import { SelectField } from '../../components/fields.tsx';
import { Loaded } from '../../components/states.tsx';
import { useQuery } from '../../host/use-query.ts';
import { joinFacts } from '../../i18n/format.ts';
import { failureLine, hostWords } from '../../i18n/host-wording.ts';
import { loadCatalog } from '../../state/workspace.ts';
import { t } from './messages.ts';
import { saveSettings } from './save.ts';

async function setDefault(defaultEngine: string): Promise<void> {
  await saveSettings({ defaultEngine });
  await loadCatalog();
}

export function Engines({ defaultEngine }: { defaultEngine: string }) {
  return (
    <Loaded from={useQuery('engines.list', {})}>
      {(engines) => (
        <>
          <ul className="flex flex-col gap-2">
            {engines.map((engine) => (
              <EngineRow key={engine.id} {...engine} />
            ))}
          </ul>
          {engines.length > 1 && (
            <SelectField
              label={t('defaultEngine')}
              value={defaultEngine}
              onChange={setDefault}
              options={engines.filter(({ problem }) => !problem).map(({ id }) => [id, id])}
            />
          )}
        </>
      )}
    </Loaded>
  );
}

const LOGIN_STATES = { true: 'ready', false: 'loggedOut', null: 'installed' } as const;

function EngineRow({ id, version, program, problem, login }: EngineStatus) {
  const state = problem ? 'unavailable' : LOGIN_STATES[`${login.loggedIn}`];
  const tone = ({ unavailable: 'dim', loggedOut: 'attention', ready: 'good', installed: 'good' } as const)[state];
  return (
    <li>
      <p className="flex items-center gap-2">
        <span className="font-medium">{id}</span>
        <span className="flex-1 truncate text-dim">{joinFacts(version, program ?? (!problem && t('bundled')))}</span>
        <Badge tone={tone}>{t(state)}</Badge>
      </p>
      {(problem || state === 'loggedOut') && (
        <p className="wrap-anywhere text-dim text-xs/5">
          {problem ? failureLine(problem) : hostWords(login.remedy ?? '')}
        </p>
      )}
    </li>
  );
}
