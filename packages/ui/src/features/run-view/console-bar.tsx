import type { ConsoleKind, Run, TerminalSize } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import { Keyboard, SquareTerminal } from 'lucide-react';
import { ActionButton } from '../../components/button.tsx';
import { call } from '../../host/bridge.ts';
import { useQuery } from '../../host/use-query.ts';
import { t } from './messages.ts';

function explain(run: Run): string {
  if (run.console === 'shell') return t(run.isolated ? 'inShellIsolated' : 'inShell');
  return t(isLive(run.status) ? 'inInterfaceLive' : 'inInterface', { engine: run.engine });
}

/** Opens and ends a run's console. */
export function ConsoleBar({ run, size }: { run: Run; size: TerminalSize | undefined }) {
  const { id, engine } = run;
  const capabilities = useQuery('engines.capabilities', run.kind === 'agent' ? { engine } : null).data;
  const open = (kind: ConsoleKind) => () => size && call('console.open', { id, kind, ...size });
  return (
    <div className="flex min-h-11 shrink-0 items-center gap-2 border-b px-5 py-1.5">
      {run.console ? (
        <>
          <p role="status" className="flex-1 text-dim">
            {explain(run)}
          </p>
          <ActionButton action={() => call('console.close', { id })}>{t(`leave-${run.console}`)}</ActionButton>
        </>
      ) : (
        <>
          {capabilities?.takeOver && (
            <ActionButton icon={Keyboard} title={t('takeOverHint', { engine })} action={open('engine')}>
              {t('takeOver')}
            </ActionButton>
          )}
          <ActionButton icon={SquareTerminal} title={t('shellHint')} action={open('shell')}>
            {t('shell')}
          </ActionButton>
        </>
      )}
    </div>
  );
}
