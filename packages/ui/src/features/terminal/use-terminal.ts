import type { Failure, TerminalSize } from '@zsw/core/contract';
import { use, useEffect, useRef, useState } from 'react';
import { call, follow } from '../../host/bridge.ts';
import { attempt } from '../../state/toasts.ts';
import { FULL_RESET, fontLoaded, openTerminal } from './xterm.ts';

/** Draws a console, which takes keys, or a run's output in `element`. */
export function useTerminal(id: string, isConsole: boolean) {
  use(fontLoaded);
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

  return { element, size, isEmpty, failure };
}
