import type { Environment } from '../contract/index.ts';

/** Anything shorter is a placeholder, and hiding it would only garble ordinary words. */
const SHORTEST_SECRET = 8;

const REDACTED = '[redacted]';

const SECRET_NAME = /key|token|secret|password/i;

/** The values in `variables` whose names suggest a credential. */
export const secretsIn = (variables: Partial<Environment>): string[] =>
  Object.entries(variables).flatMap(([name, value]) => (value && SECRET_NAME.test(name) ? [value] : []));

/** Providers and proxies quote the key that they refused. */
export const redact = (text: string, secrets: string[]): string =>
  secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);

/** A value to hide wherever it is, or only between two texts. */
export type Secret = string | { before: string; value: string; after: string };

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
/** A tool's input and an engine's protocol are stored as JSON, and an export reads files byte by byte. */
const FORMS = [String, inJson, asBytes, (text: string) => asBytes(inJson(text))];

/** Takes the user's keys out of what zsw stores and shows. The model still sees what its tools gave it. */
export class Redactor {
  /** Each key and what stands for it, longest first, since one may contain another. */
  readonly #keys: [key: string, shown: string][];
  #held = '';

  constructor(secrets: Secret[]) {
    const forms = secrets.flatMap((secret): [string, string][] => {
      const { before, value, after } = typeof secret === 'string' ? { before: '', value: secret, after: '' } : secret;
      const [key, shown] = [before + value + after, before + REDACTED + after];
      return FORMS.map((form) => [form(key), form(shown)]);
    });
    this.#keys = [...new Map(forms)].sort(([a], [b]) => b.length - a.length);
  }

  text(text: string): string {
    return this.#keys.reduce((rest, [key, shown]) => rest.replaceAll(key, () => shown), text);
  }

  json<Value extends object>(value: Value): Value {
    return JSON.parse(JSON.stringify(value), (_, part) => (typeof part === 'string' ? this.text(part) : part));
  }

  /** The next piece of one stream. An ending that may be the start of a key waits for the piece after it. */
  piece(piece: string): string {
    const text = this.text(this.#held + piece);
    const end = Math.min(text.length, ...this.#keys.map(([key]) => whereUnfinished(key, text)));
    this.#held = text.slice(end);
    return text.slice(0, end);
  }

  /** What the stream still holds back. */
  rest(): string {
    const held = this.#held;
    this.#held = '';
    return held;
  }
}

function whereUnfinished(key: string, text: string): number {
  let at = text.indexOf(key.charAt(0), text.length - key.length);
  while (at >= 0 && !key.startsWith(text.slice(at))) at = text.indexOf(key.charAt(0), at + 1);
  return at < 0 ? text.length : at;
}
