import type { Document, Node } from 'yaml';
import { z } from 'zod';
import { Manifest } from '../../../contract/index.ts';
import { plainKey, TOO_MANY_BLANKS } from '../../frontmatter.ts';
import { type PackageSource, type Place, placeIn } from './source.ts';

export const MANIFEST_NAME = /^manifest\.ya?ml$/i;

const MAX_MANIFEST_LENGTH = 128 * 1024;
const MEANT_AS_TEXT =
  /^\/(version$|plugins\/)|^(\/commands\/[^/]+)?\/(inputs\/[^/]+\/default$|phases\/\*\/forEach\/\*$)/;
const QUOTE_IT = 'Put text that holds ": " or " #", or that starts with "{{", in quotes or in a "|" block.';

/** Text pasted from a page has no-break spaces in its margins and after its keys, which YAML takes for letters. */
const withPlainSpaces = (text: string): string =>
  text.replace(/^[ \u00a0-]*(?:[\w-]{1,99}:\u00a0)?/gm, (start) => start.replaceAll('\u00a0', ' '));

type Yaml = typeof import('yaml');

/** The place of a key is that of its name, since its value may start on a later line. */
function placeOfNode(yaml: Yaml, whole: Place, node: unknown, offset: number): Place {
  const at = (key?: PropertyKey, ...rest: PropertyKey[]): Place => {
    const pair = yaml.isMap(node) ? node.items.find((item) => String(item.key) === String(key)) : undefined;
    const item = yaml.isSeq(node) ? node.items[key as number] : undefined;
    const start = ((pair?.key ?? item) as Node | undefined)?.range?.[0];
    return key === undefined || start === undefined
      ? place
      : placeOfNode(yaml, whole, pair ? pair.value : item, start).at(...rest);
  };
  const place: Place = { ...whole, offset, at };
  return place;
}

/** Reports repeated keys, which takes the library quadratic time, and drops keys that have nothing after them. */
function tidy(yaml: Yaml, document: Document, whole: Place, source: PackageSource): void {
  yaml.visit(document, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        const place = { ...whole, offset: (key as Node).range?.[0] ?? 0 };
        if (yaml.isCollection(key)) source.report(place, 'YAML takes "{{" for the start of a map.', QUOTE_IT);
        if (seen.has(String(key))) source.report(place, `The key "${key}" is there twice.`, 'Keep one of them.');
        seen.add(String(key));
      }
      map.items = map.items.filter(
        ({ value }) => !(yaml.isScalar(value) && value.source === '' && !value.value && value.type === 'PLAIN'),
      );
    },
  });
}

/** YAML would make 1.1 of `version: 1.10`, and 3.1 of a Python version in a list. */
function keepNumbersAsWritten(yaml: Yaml, document: Document): void {
  yaml.visit(document, {
    Scalar(_, node, ancestors) {
      if (typeof node.value !== 'number' || String(node.value) === node.source) return;
      const path = ancestors.map((each) => (yaml.isPair(each) ? `/${each.key}` : yaml.isSeq(each) ? '/*' : ''));
      if (MEANT_AS_TEXT.test(path.join(''))) node.value = node.source;
    },
  });
}

/** The keys that the manifest allows at a path. */
function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  const [key, ...rest] = path;
  if (schema instanceof z.ZodObject)
    return key === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[key as string], rest);
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest);
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, rest);
  return keysAt((schema as z.ZodOptional).unwrap(), path);
}

function reportIssue(issue: z.core.$ZodIssue, top: Place, source: PackageSource): void {
  const place = top.at(...issue.path);
  if (issue.code === 'unrecognized_keys') {
    const known = keysAt(Manifest, issue.path).filter((key) => key !== '$schema');
    for (const key of issue.keys) {
      const meant = known.find((each) => plainKey(each) === plainKey(key));
      const remedy = meant ? `Write "${meant}".` : `Remove it, or use one of: ${known.join(', ')}.`;
      source.report(place.at(key), `The key "${key}" is unknown.`, remedy);
    }
    return;
  }
  const name = issue.path.length > 0 ? `\`${issue.path.join('.')}\`` : 'The manifest';
  const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
  if (issue.input === undefined) source.report(place, `${name} is missing.`, 'Add it.');
  else {
    const fault = message.startsWith('is ') ? ` ${message}` : `: ${message.replace(/^Invalid input: /, '')}`;
    source.report(place, `${name}${fault}.`, 'Correct the value. docs/packages.md describes each key.');
  }
}

/** The manifest and the place of its top, or null once its problems are reported. */
export async function readManifest(file: string, source: PackageSource): Promise<[Manifest, Place] | null> {
  const names = [...source.files.keys()].filter((path) => MANIFEST_NAME.test(path));
  if (names.length > 1) return source.report(placeIn(file), `The package has ${names.join(' and ')}.`, 'Keep one.');
  const whole = names[0] ? await source.open(names[0], placeIn(file)) : null;
  if (!whole)
    return source.problems.length > 0 ? null : source.report(placeIn(file), 'It is not a file.', 'Write one.');
  if (whole.text.length > MAX_MANIFEST_LENGTH) {
    return source.report(whole, 'The manifest is longer than 128 KiB.', 'Move long prompts to files: see promptFile.');
  }

  const text = withPlainSpaces(whole.text);
  const blanks = text.search(TOO_MANY_BLANKS);
  if (blanks >= 0) return source.report({ ...whole, offset: blanks }, 'There are 500 blanks in a row.', 'Remove them.');

  const yaml = await import('yaml');
  const before = source.problems.length;
  try {
    const options = { prettyErrors: false, uniqueKeys: false, merge: true, logLevel: 'error' } as const;
    const document = yaml.parseDocument(text, options);
    const [error] = document.errors;
    if (error) {
      const remedy = error.code === 'TAB_AS_INDENT' ? 'Indent with spaces.' : QUOTE_IT;
      return source.report({ ...whole, offset: error.pos[0] }, `This is not YAML: ${error.message}.`, remedy);
    }
    tidy(yaml, document, whole, source);
    if (source.problems.length > before) return null;
    keepNumbersAsWritten(yaml, document);
    const top = placeOfNode(yaml, whole, document.contents, 0);
    // An alias can make a value hold itself, which JSON refuses.
    const parsed = Manifest.safeParse(JSON.parse(JSON.stringify(document.toJS() ?? {})), { reportInput: true });
    for (const issue of parsed.error?.issues ?? []) reportIssue(issue, top, source);
    return parsed.data ? [parsed.data, top] : null;
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    return source.report(whole, `The manifest cannot be read: ${cause}.`, 'Use fewer aliases, and less nesting.');
  }
}
