import type { Failure, Run, TerminalSize } from '@zsw/core/contract';
import { SquareTerminal } from 'lucide-react';
import { use, useEffect, useRef, useState } from 'react';
import { Empty, Failed } from '../../components/states.tsx';
import { call, follow } from '../../host/bridge.ts';
import { attempt } from '../../state/toasts.ts';
import { ConsoleBar } from './console-bar.tsx';
import { t } from './messages.ts';
import { FULL_RESET, fontLoaded, openTerminal } from './xterm.ts';

/** Shows the run's console while it has one, and otherwise what its commands have printed. */
export default function Terminal({ run }: { run: Run }) {
  use(fontLoaded);
  const { id, status } = run;
  const isConsole = run.console !== undefined;
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<TerminalSize>();
  const [isEmpty, setEmpty] = useState(false);
  const [failure, setFailure] = useState<Failure>();

  useEffect(() => {
    const { xterm, close } = openTerminal(element.current as HTMLElement, isConsole);
    const measure = () => setSize({ columns: xterm.cols, rows: xterm.rows });
    measure();
    xterm.onResize(measure);
    // A snapshot holds questions that the program once asked of its terminal. Answers now would arrive as typing.
    let replaying = 0;
    xterm.onData((keys) => replaying === 0 && attempt(() => call('console.write', { id, keys })));
    if (isConsole) xterm.focus();
    const stop = follow(
      { name: isConsole ? 'console' : 'terminal', id },
      (event) => {
        setEmpty(!isConsole && 'snapshot' in event && event.snapshot === '');
        if ('changes' in event) return xterm.write(event.changes);
        replaying++;
        xterm.write(FULL_RESET + event.snapshot, () => replaying--);
      },
      setFailure,
    );
    return () => {
      stop();
      close();
    };
  }, [id, isConsole]);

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
