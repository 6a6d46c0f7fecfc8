import { stripVTControlCharacters } from 'node:util';

export const KEPT_OUTPUT_LENGTH = 8000;

/** The end of what a command has printed on its terminal so far. */
export class OutputTail {
  #printed = '';

  add(text: string): void {
    this.#printed = (this.#printed + text).slice(-KEPT_OUTPUT_LENGTH);
  }

  /** As plain text. */
  get text(): string {
    return stripVTControlCharacters(this.#printed).replaceAll('\r\n', '\n').toWellFormed();
  }
}
