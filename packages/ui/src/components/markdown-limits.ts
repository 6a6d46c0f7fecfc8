const MAX_LENGTH = 100_000;
/** The parser's time grows with the square of a paragraph's emphasis marks and brackets. */
const MAX_MARKS_IN_PARAGRAPH = 2000;
/** It recurses once for each level of quote or list. */
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){40}/m;

/** Text past these limits would freeze the window, so it is shown as it is. */
export function isSafeToParse(text: string): boolean {
  if (text.length > MAX_LENGTH || DEEP_NESTING.test(text)) return false;
  return text
    .split(/\r?\n\r?\n/)
    .every((paragraph) => (paragraph.match(/[*_~[\]]/g)?.length ?? 0) <= MAX_MARKS_IN_PARAGRAPH);
}
