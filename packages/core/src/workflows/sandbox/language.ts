/** Calls a locale-dependent method outside the sandbox, which has no locale data. Takes and gives JSON. */
type Localize = (request: string) => string;

/**
 * Takes the clock and randomness away, so that a replay does what the first run did, and fills the gaps in QuickJS
 * that scripts written for other runtimes would notice.
 *
 * This function's source is evaluated inside the sandbox, so it can use nothing else in this file.
 */
export function prepareLanguage(localize: Localize): void {
  const unavailable = (name: string) => (): never => {
    throw new Error(`${name} is not available in a workflow script, since a resumed run would see another value`);
  };
  const define = (owner: object, name: string, value: unknown): void => {
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  };

  const GivenDate = new Proxy(Date, {
    apply: unavailable('Date()'),
    construct: (target, values, subclass) =>
      values.length > 0 ? Reflect.construct(target, values, subclass) : unavailable('new Date()')(),
  });
  define(Date, 'now', unavailable('Date.now()'));
  define(Date.prototype, 'constructor', GivenDate);
  define(globalThis, 'Date', GivenDate);
  define(Math, 'random', unavailable('Math.random()'));
  // These would show when garbage was collected.
  for (const name of ['WeakRef', 'FinalizationRegistry']) Reflect.deleteProperty(globalThis, name);

  const localMethods = [
    [String, 'localeCompare'],
    [Number, 'toLocaleString'],
    [Date, 'toLocaleString'],
    [Date, 'toLocaleDateString'],
    [Date, 'toLocaleTimeString'],
  ] as const;
  for (const [{ prototype, name }, method] of localMethods) {
    define(prototype, method, function (this: object, ...values: unknown[]) {
      const subject = String(name === 'Date' ? Number(this) : this);
      return JSON.parse(localize(JSON.stringify([name, method, subject, values])));
    });
  }

  define(Array, 'fromAsync', async (items: AsyncIterable<unknown>, map = (item: unknown, _index: number) => item) => {
    const list: unknown[] = [];
    for await (const item of items) list.push(await map(item, list.length));
    return list;
  });
}

const LOCALE = 'en-US';

/** The other side of {@link Localize}. The default locale is fixed, so that a run resumes alike in any environment. */
export const localize: Localize = (request) => {
  const [type, method, subject, values] = JSON.parse(request);
  if (type === 'String') {
    const [other, locale, options] = values;
    return JSON.stringify(String(subject).localeCompare(other, locale ?? LOCALE, options ?? undefined));
  }
  const [locale, options] = [values[0] ?? LOCALE, values[1] ?? undefined];
  if (type === 'Number') return JSON.stringify(Number(subject).toLocaleString(locale, options));
  const date = new Date(Number(subject));
  if (method === 'toLocaleDateString') return JSON.stringify(date.toLocaleDateString(locale, options));
  if (method === 'toLocaleTimeString') return JSON.stringify(date.toLocaleTimeString(locale, options));
  return JSON.stringify(date.toLocaleString(locale, options));
};
