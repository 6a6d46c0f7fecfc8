import type { Run } from '@zsw/core/contract';
import { SquareTerminal } from 'lucide-react';
import { useEffect } from 'react';
import { Empty, Failed } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { attempt } from '../../state/toasts.ts';
import { useTerminal } from '../terminal/use-terminal.ts';
import { ConsoleBar } from './console-bar.tsx';
import { t } from './messages.ts';

/** Shows the run's console while it has one, and otherwise what its commands have printed. */
export default function Terminal({ run }: { run: Run }) {
  const { id, status } = run;
  const isConsole = run.console !== undefined;
  const { element, size, isEmpty, failure } = useTerminal(id, isConsole);

  useEffect(() => {
    if (size && (isConsole || status === 'running'))
      void attempt(() => call(isConsole ? 'console.resize' : 'terminal.resize', { id, ...size }));
  }, [id, size, status, isConsole]);

  return (
    <section aria-label={t('terminal')} className="flex min-h-0 flex-1 flex-col">
      <ConsoleBar run={run} size={size} />
      <div className="relative min-h-0 flex-1">
        <div ref={element} className="absolute inset-y-3 right-1 left-5 [&_.xterm-viewport]:bg-transparent!" />
        {(failure || isEmpty) && (
          <div className="absolute inset-0 z-10 flex bg-canvas">
            {failure ? (
              <Failed failure={failure} />
            ) : (
              <Empty icon={SquareTerminal} title={t('terminalEmpty')} hint={t(`terminalHint-${run.kind}`)} />
            )}
          </div>
        )}
      </div>
    </section>
  );
}
