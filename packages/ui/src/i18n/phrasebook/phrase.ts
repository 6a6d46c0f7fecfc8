/**
 * Something that the host says, and the same in another language. `{name}` stands for text that is kept as it is, such
 * as a path or an engine's own words, and `{+name}` for more of the host's words.
 */
export type Phrase = readonly [english: string, translated: string];

const BLANK = /\{(\+?\w+)\}/g;
const SENTENCE_END = /(?:[.!?] |\n)$/;
/** Longer texts are mostly a program's output, and are left alone. */
const MAX_LENGTH = 10_000;

export function parsePhrase([english, translated]: Phrase) {
  const pieces = english.split(BLANK);
  return {
    literals: pieces.filter((_, index) => index % 2 === 0),
    blanks: pieces.filter((_, index) => index % 2 === 1),
    translated,
  };
}

type Parsed = ReturnType<typeof parsePhrase>;

/** What is in each blank, if the whole of `text` is this phrase. It never backtracks. */
function readBlanks({ literals: [opening = '', ...literals] }: Parsed, text: string): string[] | null {
  if (!text.startsWith(opening) || !text.endsWith(literals.at(-1) ?? '')) return null;
  const values: string[] = [];
  let from = opening.length;
  for (const [index, literal] of literals.entries()) {
    const to = index === literals.length - 1 ? text.length - literal.length : text.indexOf(literal, from);
    if (to < from) return null;
    values.push(text.slice(from, to));
    from = to + literal.length;
  }
  return from === text.length ? values : null;
}

/** Where the phrase would begin if it ended `text`: at a later sentence that opens as it does, or else at the start. */
function startOf({ literals: [opening = ''] }: Parsed, text: string): number {
  const at = /^[A-Z]/.test(opening) ? text.lastIndexOf(opening) : 0;
  return at > 0 && SENTENCE_END.test(text.slice(Math.max(0, at - 2), at)) ? at : 0;
}

/**
 * The host joins phrases, such as a cause and its remedy, so a text is read from its last phrase back. Of two that
 * begin at one place, the earlier in the book wins. Whatever the book lacks stays English.
 */
export function translatorOf(book: Phrase[]): (text: string) => string {
  const phrases = book.map(parsePhrase);

  return function translate(text: string): string {
    if (text.length > MAX_LENGTH) return text;
    let last: { phrase: Parsed; at: number; values: string[] } | undefined;
    for (const phrase of phrases) {
      const at = startOf(phrase, text);
      const values = at > (last?.at ?? -1) && readBlanks(phrase, text.slice(at));
      if (values) last = { phrase, at, values };
    }
    if (!last) return text;

    const { phrase, at, values } = last;
    const ending = phrase.translated.replace(BLANK, (_, name: string) => {
      const value = values[phrase.blanks.indexOf(name)] ?? '';
      return name.startsWith('+') ? translate(value) : value;
    });
    return at === 0 ? ending : joinSentences(translate(text.slice(0, at - 1)), ending, text[at - 1]);
  };
}

/** A Chinese full stop brings its own space. */
export const joinSentences = (first: string, second: string, gap = ' '): string =>
  first + (gap === ' ' && /[。？]$/.test(first) ? '' : gap) + second;
