import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal as Xterm } from '@xterm/xterm';
import type { Failure, Status } from '@zsw/core/contract';
import { SquareTerminal } from 'lucide-react';
import { use, useEffect, useRef, useState } from 'react';
import { Empty, Failed } from '../../components/states.tsx';
import { call, follow } from '../../host/bridge.ts';
import { attempt } from '../../state/toasts.ts';
import { t } from './messages.ts';

const FONT = { fontFamily: '"JetBrains Mono Variable", monospace', fontSize: 12, lineHeight: 1.3 };
/** xterm.js measures its cells once, so the font has to be there first. */
const fontLoaded = document.fonts.load(`${FONT.fontSize}px ${FONT.fontFamily}`);
/** Unlike `reset()`, this waits its turn behind output that is not yet parsed. */
const FULL_RESET = '\x1bc';

function currentTheme() {
  const color = (name: string) => getComputedStyle(document.body).getPropertyValue(`--color-${name}`);
  return {
    background: color('canvas'),
    foreground: color('ink'),
    selectionBackground: `${color('accent')}55`,
    red: color('bad'),
    green: color('good'),
    yellow: color('attention'),
    blue: color('accent'),
    magenta: color('keyword'),
  };
}

function openTerminal(element: HTMLElement): { xterm: Xterm; close(): void } {
  const xterm = new Xterm({
    ...FONT,
    theme: currentTheme(),
    minimumContrastRatio: 4.5,
    scrollback: 10_000,
    convertEol: true,
    disableStdin: true,
    cursorInactiveStyle: 'none',
    linkHandler: { activate: (_event, url) => window.open(url) },
  });
  const fit = new FitAddon();
  xterm.loadAddon(fit);
  // It takes no input, so keys keep their meaning in the page: Tab moves on and Ctrl+C copies.
  xterm.attachCustomKeyEventHandler(({ key }) => key === 'PageUp' || key === 'PageDown');
  xterm.open(element);
  fit.fit();

  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(element);
  const scheme = matchMedia('(prefers-color-scheme: dark)');
  scheme.onchange = () => {
    xterm.options.theme = currentTheme();
  };
  return {
    xterm,
    close() {
      scheme.onchange = null;
      observer.disconnect();
      xterm.dispose();
    },
  };
}

export default function Terminal({ id, status }: { id: string; status: Status }) {
  use(fontLoaded);
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<{ cols: number; rows: number }>();
  const [isEmpty, setEmpty] = useState(false);
  const [failure, setFailure] = useState<Failure>();

  useEffect(() => {
    const { xterm, close } = openTerminal(element.current as HTMLElement);
    setSize({ cols: xterm.cols, rows: xterm.rows });
    xterm.onResize(setSize);
    const stop = follow(
      { name: 'terminal', id },
      (event) => {
        xterm.write('snapshot' in event ? FULL_RESET + event.snapshot : event.changes);
        setEmpty('snapshot' in event && event.snapshot === '');
      },
      setFailure,
    );
    return () => {
      stop();
      close();
    };
  }, [id]);

  useEffect(() => {
    if (size && status === 'running')
      void attempt(() => call('terminal.resize', { id, columns: size.cols, rows: size.rows }));
  }, [id, size, status]);

  return (
    <section aria-label={t('terminal')} className="relative min-h-0 flex-1">
      <div ref={element} className="absolute inset-y-3 right-1 left-5 [&_.xterm-viewport]:bg-transparent!" />
      {(failure || isEmpty) && (
        <div className="absolute inset-0 z-10 flex bg-canvas">
          {failure ? (
            <Failed failure={failure} />
          ) : (
            <Empty icon={SquareTerminal} title={t('terminalEmpty')} hint={t('terminalHint')} />
          )}
        </div>
      )}
    </section>
  );
}
