// Which values to hide. This is narrower than what commands are denied: hiding a path, or the password `postgres`,
// would garble ordinary text.
import { join } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import type { Environment } from '../contract/index.ts';
import { variablesOfProject } from '../system/env-files.ts';
import { piFolderOf } from '../system/home.ts';
import { projectOf } from '../system/project.ts';
import { Redactor, type Secret } from '../system/redactor.ts';
import { readSmallFile } from '../system/small-file.ts';
import { secretVariables } from './environment.ts';

const STORED_KEY = /"(?:apiKey|key|access|refresh)"\s*:\s*"([^"]+)"/g;

const NAMES_SOMETHING_ELSE =
  /_(FILE|PATH|DIR|NAME|UR[LI]|HOST|DOMAIN|USER|USERNAME|EMAIL|TYPE|PROVIDER|ALGORITHM|HEADER|ISSUER|AUDIENCE|SCOPES?)$/i;
const NAMES_A_PASSWORD = /(password|passwd|passphrase|secret|(^|_)pass|_pwd)\d*$/i;
const NAMES_A_KEY = /(key|token)\d*$/i;

const A_PLACE = /^(~?\/[\w.@-]+(\/|$)|\.\.?\/|[\w+:]+:\/\/)/;
const A_STAND_IN = /^(\$\{?\w+\}?|\$[({].*|<.*>|(.)\2*|true|false|none|null|(your|change|replace)[ _-][a-z _-]+)$/i;
const COMMON =
  /^(my|dev|test|super)?[_-]?(pass(word)?|secret|test(ing)?|admin|changeme|example|dummy|root|user|guest|dev|postgres|mysql|redis|minioadmin)[_-]?\d*!?$/i;

/** The password of a URL, a token in the place of its user, and a field of a query or a connection string. */
const EMBEDDED = [
  /(:\/\/[^\s/@:]*:)([^\s/]+)(@)/g,
  /(:\/\/)(\w{20,})(@)/g,
  /((?:^|[?&; ,])[\w-]*(?:password|pwd|secret|token|key|sig)=)([^\s&;,]+)()/gi,
  /(\b(?:bearer|basic) )(\S{16,})()/gi,
];
const WEBHOOK_TOKEN = /(?<=\/)[\w-]{20,}(?=\/?$)/;

const isMadeUp = (value: string): boolean => A_STAND_IN.test(value) || COMMON.test(value);
const isLong = (value: string): boolean => value.length >= 16 && !/^[A-Z_]+$/.test(value);
/** Neither words nor a number, so nothing that a text would hold by chance. */
const isMixed = (value: string): boolean => value.length >= 8 && /\p{L}/u.test(value) && /[^\p{L} ._-]/u.test(value);

/** A password that could pass for a word is hidden only where its surroundings show what it is. */
function passwordSecrets(before: string, value: string, after = ''): Secret[] {
  if (value.length < 4 || isMadeUp(value)) return [];
  const anywhere =
    isLong(value) || isMixed(value) ? [value, decodeUrl(value), encodeURIComponent(value.toWellFormed())] : [];
  return [{ before, value, after }, ...anywhere];
}

function secretsOf([name, value]: [string, string]): Secret[] {
  const embedded = EMBEDDED.flatMap((pattern) =>
    [...value.matchAll(pattern)].flatMap(([, before = '', part = '', after]) => passwordSecrets(before, part, after)),
  );
  if (/webhook/i.test(name)) embedded.push(...(WEBHOOK_TOKEN.exec(value) ?? []));
  if (NAMES_SOMETHING_ELSE.test(name) || isMadeUp(value)) return embedded;
  // A terminal changes the ends of a private key's lines.
  if (value.includes('PRIVATE KEY-----'))
    return value.split(/\\n|[\r\n]/).filter((line) => /^[\w+/=]{16,}$/.test(line));
  if (NAMES_A_PASSWORD.test(name) && !value.includes('://') && !/^~?(\/[a-z_.-]+){2}/.test(value))
    return ['', '"', "'"].flatMap((quote) => passwordSecrets(`${name}=${quote}`, value, quote));
  if (embedded.length > 0 || A_PLACE.test(value) || /\s/.test(value)) return embedded;
  return isLong(value) || (NAMES_A_KEY.test(name) && isMixed(value)) ? [value] : [];
}

/** Hides the keys of a client's environment, of pi's files, and of the .env files where a run works. */
export function redactorFor(env: Environment, cwd: string, project = projectOf(cwd)): Redactor {
  const stored = ['auth.json', 'models.json'].flatMap((name) =>
    [...readSmallFile(join(piFolderOf(env), name)).matchAll(STORED_KEY)].map(([, key = '']) => key),
  );
  const variables = secretVariables(env, [...Object.entries(env), ...variablesOfProject(project, cwd)]);
  // pi runs a value that starts with "!" to get the key.
  return new Redactor([...stored.filter((key) => isLong(key) && /^\w\S+$/.test(key)), ...variables.flatMap(secretsOf)]);
}
