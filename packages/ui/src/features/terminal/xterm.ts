import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal as Xterm } from '@xterm/xterm';

const FONT = { fontFamily: '"JetBrains Mono Variable", monospace', fontSize: 12, lineHeight: 1.3 };
/** xterm.js measures its cells once, so the font has to be there first. */
export const fontLoaded = document.fonts.load(`${FONT.fontSize}px ${FONT.fontFamily}`);
/** Unlike `reset()`, this waits its turn behind output that is not yet parsed. */
export const FULL_RESET = '\x1bc';

function currentTheme() {
  const color = (name: string) => getComputedStyle(document.body).getPropertyValue(`--color-${name}`);
  return {
    background: color('canvas'),
    foreground: color('ink'),
    cursor: color('ink'),
    cursorAccent: color('canvas'),
    selectionBackground: `${color('accent')}55`,
    red: color('bad'),
    green: color('good'),
    yellow: color('attention'),
    blue: color('accent'),
    magenta: color('keyword'),
  };
}

/** Without input, keys keep their meaning in the page: Tab moves on and Ctrl+C copies. */
const scrolls = ({ key }: KeyboardEvent): boolean => key === 'PageUp' || key === 'PageDown';

/** With input every key is the program's, but for the usual ways to copy and paste, and F6 to get out. */
function isForProgram(xterm: Xterm, event: KeyboardEvent): boolean {
  const withBoth = event.ctrlKey && event.shiftKey;
  if (withBoth && event.code === 'KeyC') {
    if (event.type === 'keydown') void navigator.clipboard.writeText(xterm.getSelection());
    return false;
  }
  if (event.key === 'F6') xterm.element?.closest('section')?.querySelector('button')?.focus();
  return event.key !== 'F6' && !(withBoth && event.code === 'KeyV');
}

export function openTerminal(element: HTMLElement, takesInput: boolean): { xterm: Xterm; close(): void } {
  const xterm = new Xterm({
    ...FONT,
    theme: currentTheme(),
    minimumContrastRatio: 4.5,
    scrollback: 10_000,
    convertEol: !takesInput,
    disableStdin: !takesInput,
    cursorInactiveStyle: takesInput ? 'outline' : 'none',
    linkHandler: { activate: (_event, url) => window.open(url) },
  });
  const fit = new FitAddon();
  xterm.loadAddon(fit);
  xterm.attachCustomKeyEventHandler(takesInput ? (event) => isForProgram(xterm, event) : scrolls);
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
