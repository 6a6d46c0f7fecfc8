import { stripVTControlCharacters, styleText } from 'node:util';
import type { EngineEvent } from '../../engine.ts';

type Shows = 'commands' | 'everything';
type Style = Parameters<typeof styleText>[0];

/** What an agent or its commands wrote can neither move the cursor nor talk to the terminal. */
const inert = (text: string): string => stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n\r]/gu, '');

/** Draws a turn's events as terminal text, with lines ending in LF. */
export class TerminalView {
  readonly #shows: Shows;
  readonly #commands = new Set<string>();
  #atLineStart = true;

  constructor(shows: Shows) {
    this.#shows = shows;
  }

  draw(event: EngineEvent): string {
    if (event.type === 'tool-start' && event.name === 'bash') {
      this.#commands.add(event.callId);
      const { command } = Object(event.input);
      return this.line('bold', `$ ${typeof command === 'string' ? command : ''}`);
    }
    if (event.type === 'tool-output') return this.#text(event.delta);
    if (event.type === 'tool-end' && this.#commands.delete(event.callId)) {
      // The last line of a failed command's result says how it ended, or why it never ran.
      return this.line('red', event.failed ? event.output.slice(event.output.lastIndexOf('\n') + 1) : '');
    }
    return this.#shows === 'everything' ? this.#drawProgress(event) : '';
  }

  #drawProgress(event: EngineEvent): string {
    switch (event.type) {
      case 'text':
        return this.#text(event.delta);
      case 'tool-start':
        return this.line('cyan', `● ${event.name} ${event.subject}`);
      case 'tool-end':
        return this.line('red', event.failed ? (event.output.split('\n', 1)[0] ?? '') : '');
      case 'steered':
        return this.line('magenta', '› Message received');
      case 'retry':
        return this.line('yellow', `Trying again in ${Math.ceil(event.delayMs / 1000)} s: ${event.reason}`);
      case 'notice':
        return this.line('yellow', event.text);
      case 'usage':
        return this.line('dim', '');
      default:
        return '';
    }
  }

  #text(raw: string): string {
    const text = inert(raw);
    if (text) this.#atLineStart = text.endsWith('\n');
    return text;
  }

  /** Ends the current line, and adds `text` on one of its own if there is any. */
  line(style: Style, text: string): string {
    const start = this.#atLineStart ? '' : '\n';
    this.#atLineStart = true;
    return text ? `${start}${styleText(style, inert(text), { validateStream: false })}\n` : start;
  }
}

/** Passes each event on, followed by how it looks in the terminal tab. */
export function withTerminal(emit: (event: EngineEvent) => void, shows: Shows): (event: EngineEvent) => void {
  const view = new TerminalView(shows);
  return (event) => {
    emit(event);
    const text = view.draw(event);
    if (text) emit({ type: 'terminal', text: text.replace(/\r?\n/g, '\r\n') });
  };
}
