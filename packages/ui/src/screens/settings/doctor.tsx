import type { Check } from '@zsw/core/contract';
import { CircleCheck, CircleDashed, CircleX, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { ActionButton } from '../../components/button.tsx';
import { call } from '../../host/bridge.ts';
import { hostWords } from '../../i18n/host-wording.ts';
import { t } from './messages.ts';

const LOOKS = {
  ok: [CircleCheck, 'text-good'],
  absent: [CircleDashed, 'text-dim'],
  warning: [TriangleAlert, 'text-attention'],
  failed: [CircleX, 'text-bad'],
} as const;

/** What `zsw doctor` prints. */
export function Doctor() {
  const [checks, setChecks] = useState<Check[]>();
  return (
    <>
      <div className="flex items-center gap-3">
        <p className="flex-1 text-dim">{t('doctorHint')}</p>
        <ActionButton action={async () => setChecks(await call('host.check', {}))}>{t('runChecks')}</ActionButton>
      </div>
      {checks && <CheckList checks={checks} />}
    </>
  );
}

export function CheckList({ checks }: { checks: Check[] }) {
  return (
    <ul className="flex flex-col gap-1.5">
      {checks.map((check) => (
        <CheckRow key={check.name} {...check} />
      ))}
    </ul>
  );
}

function CheckRow({ name, state, message, remedy }: Check) {
  const [Icon, color] = LOOKS[state];
  return (
    <li className="flex gap-2">
      <Icon role="img" aria-label={t(`check-${state}`)} className={`mt-[3px] shrink-0 ${color}`} />
      <span className="w-28 shrink-0 truncate font-medium">{hostWords(name)}</span>
      <div className="wrap-anywhere min-w-0">
        <p className="verbatim">{hostWords(message)}</p>
        {remedy && <p className="text-dim text-xs/5">{hostWords(remedy)}</p>}
      </div>
    </li>
  );
}
