import { stripVTControlCharacters } from 'node:util';

const MAX_FRONTMATTER_LENGTH = 32_768;
const MAX_FRONTMATTER_KEYS = 500;

/** Blank lines and HTML comments may stand before the opening line. */
const OPENING = /^(?:\s|<!--(?:(?!-->)[\s\S])*-->)*-{3,}[ \t]*\n/;
const CLOSING = /^(?:-{3,}|\.{3})[ \t]*$/m;
const KEY = /^["']?([a-z][\w-]*)["']?[ \t]*[:：]/i;
/** Keys whose text may run on over unindented lines. */
const PROSE_KEYS = new Set(['description', 'when', 'whentouse']);

/** The YAML library's time grows with the square of a run of blanks. */
export const TOO_MANY_BLANKS = /[ \t]{500}/;

export interface Field {
  /** As {@link plainKey} gives it. */
  key: string;
  /** Maps are `Map`s, which keep their order. */
  value: unknown;
  /** YAML could not read it, so `value` is the text as written. */
  verbatim: boolean;
}

export interface Document {
  fields: Field[];
  body: string;
  /** The frontmatter was not valid YAML, and was read one field at a time. */
  recovered: boolean;
  /** It opens as frontmatter does but never closes, so all of it is the body. */
  unclosed: boolean;
}

/** `max_turns`, `max-turns` and `maxTurns` are one key. */
export const plainKey = (key: string): string => key.toLowerCase().replace(/[-_]/g, '');

/** The key that a line starts with, if any. */
export const keyOf = (line: string): string => plainKey(KEY.exec(line)?.[1] ?? '');

export const textOf = (value: unknown): string =>
  (Array.isArray(value) ? value : [value])
    .filter((item) => ['string', 'number', 'boolean'].includes(typeof item))
    .join(' ')
    .trim();

/** The value of the first field that has one of these keys. */
export const fieldValue = (fields: Field[], ...keys: string[]): unknown =>
  fields.find(({ key }) => keys.includes(key))?.value;

async function parseMap(source: string): Promise<Map<unknown, unknown> | null> {
  const { parse } = await import('yaml');
  try {
    // Checking for repeated keys takes the library quadratic time, so they are left to the caller.
    const value = parse(source, {
      mapAsMap: true,
      merge: true,
      logLevel: 'error',
      prettyErrors: false,
      uniqueKeys: false,
    });
    return value instanceof Map ? value : null;
  } catch {
    return null;
  }
}

/** Text pasted from a page or a terminal has unseen characters, which YAML would take as part of a key. */
const asSeen = (source: string): string =>
  stripVTControlCharacters(source).replace(/^[\p{Zs}\p{Cf}]+/gmu, (margin) =>
    margin.replace(/\p{Cf}/gu, '').replace(/\p{Zs}/gu, ' '),
  );

/** Each top-level key with the lines that follow it. */
function splitAtKeys(source: string): { key: string; text: string }[] {
  const margin = /^([ \t]*)[^\s#]/m.exec(source)?.[1] ?? '';
  const pieces = [{ key: '', text: '' }];
  for (const written of source.split('\n')) {
    const line = written.startsWith(margin) ? written.slice(margin.length) : written;
    const key = keyOf(line);
    if (key) pieces.push({ key, text: line });
    else (pieces.at(-1) as { text: string }).text += `\n${line}`;
  }
  return pieces;
}

async function recoverFields(pieces: { key: string; text: string }[], knownKeys: Set<string>): Promise<Field[]> {
  const fields: Field[] = [];
  let prose: Field | null = null;
  for (const { key, text } of pieces) {
    const written = text.replace(KEY, '');
    const parsed = await parseMap(`value: ${written.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))}`);
    const verbatim = parsed?.size !== 1;
    const field = { key, value: verbatim ? written.trim() : parsed?.get('value'), verbatim };
    fields.push(field);
    if (PROSE_KEYS.has(key)) prose = field;
    else if (knownKeys.has(key)) prose = null;
    else if (prose) prose.value = `${textOf(prose.value)}\n${text}`;
  }
  return fields;
}

/**
 * Splits Markdown with LF line endings into its frontmatter and body, or says why not. Where the frontmatter is not
 * valid YAML, a description runs on until one of `knownKeys`, and a repeated key appears once for each time.
 */
export async function readDocument(text: string, knownKeys: Set<string>): Promise<Document | string> {
  const opening = OPENING.exec(text.slice(0, MAX_FRONTMATTER_LENGTH));
  const rest = text.slice(opening?.[0].length);
  const closing = opening && CLOSING.exec(rest);
  if (!closing) return { fields: [], body: text.trim(), recovered: false, unclosed: opening !== null };
  if (closing.index > MAX_FRONTMATTER_LENGTH) {
    return `Its frontmatter is longer than ${MAX_FRONTMATTER_LENGTH} characters. Move the long text into the body.`;
  }

  const source = asSeen(rest.slice(0, closing.index));
  const body = rest.slice(closing.index + closing[0].length).trim();
  if (TOO_MANY_BLANKS.test(source)) return 'Its frontmatter has 500 blanks in a row. Remove them.';
  const pieces = splitAtKeys(source);
  if (pieces.length > MAX_FRONTMATTER_KEYS)
    return `Its frontmatter has ${MAX_FRONTMATTER_KEYS} keys or more. Move some into the body.`;
  const parsed = await parseMap(source);
  const strict = [...(parsed ?? [])].map(([key, value]) => ({ key: plainKey(String(key)), value, verbatim: false }));
  // Valid YAML can still swallow a key, by repeating it or by a stray quote.
  const isWhole = parsed !== null && strict.length >= pieces.length - 1;
  const fields = isWhole ? strict : await recoverFields(pieces, knownKeys);
  return { fields, body, recovered: !isWhole && pieces.length > 1, unclosed: false };
}
