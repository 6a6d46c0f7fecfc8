import type { ApplyPreview, FileConflict } from '@zsw/core/contract';
import { Fragment, useMemo } from 'react';
import { ActionButton } from '../../components/button.tsx';
import { revealHidden } from '../../components/reveal-hidden.ts';
import { useQuery } from '../../host/use-query.ts';
import { t } from './messages.ts';

/** By path. They are read again with each new preview, since both depend on the checkout. */
export function useConflicts(id: string, preview: ApplyPreview | undefined): ReadonlyMap<string, FileConflict> {
  const revision = useMemo(() => preview && crypto.randomUUID(), [preview]);
  const { data } = useQuery('patches.conflicts', preview?.rejection?.reason === 'conflict' ? { id } : null, revision);
  return useMemo(() => new Map(data?.map((conflict) => [conflict.path, conflict])), [data]);
}

function Side({ lines }: { lines: string[] }) {
  return (
    <td className="px-3 py-1 align-top">
      {lines.length === 0 ? (
        <span className="text-dim italic">{t('noLines')}</span>
      ) : (
        <pre className="mono verbatim">{lines.map((line) => revealHidden(line.replace(/\r$/, ''))).join('\n')}</pre>
      )}
    </td>
  );
}

/** The user's lines beside the agent's. */
export function Conflict({ conflict, onChoose }: { conflict: FileConflict; onChoose?(path: string): unknown }) {
  const { path, hunks, canBeChosen } = conflict;
  if (hunks.length === 0) {
    return (
      <div className="flex min-h-11 items-center gap-3 border-b bg-attention/8 py-1.5 pr-2 pl-3">
        <p className="flex-1">{t('wholeConflict')}</p>
        {canBeChosen && onChoose && <ActionButton action={() => onChoose(path)}>{t('chooseAgents')}</ActionButton>}
      </div>
    );
  }
  return (
    <table aria-label={t('conflictsIn', { path })} className="w-full table-fixed border-b bg-attention/8 text-left">
      <tbody>
        {hunks.map(({ line, yours, agents }) => (
          <Fragment key={line}>
            <tr className="h-6.5 divide-x border-b text-xs">
              <th className="px-3 font-medium">{t('yourSide', { line })}</th>
              <th className="px-3 font-medium">{t('agentsSide')}</th>
            </tr>
            <tr className="divide-x not-last:border-b">
              <Side lines={yours} />
              <Side lines={agents} />
            </tr>
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}
