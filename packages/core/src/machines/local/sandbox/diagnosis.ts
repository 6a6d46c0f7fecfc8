// A program that the sandbox has stopped says only what the kernel told it. These read that out of its output.
import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { entryAt, isWithin, realPath } from '../../../system/real-path.ts';

const WRITE_REFUSED =
  process.platform === 'linux' ? /read-only file system|\bEROFS\b/i : /operation not permitted|\bEPERM\b/i;
/** In quotes, or else up to a colon. */
const PATH = /['"`‘]((?:\.\.)?\/[^'"`’]+)['"`’]|(?<=^|\s)((?:\.\.)?\/[^:'"`]+)/g;
/** Cargo and Java name the path some lines before the cause. */
const LINES_BACK = 4;

/** What a user would have to let a command write. */
export interface RefusedWrite {
  path: string;
  isFolder: boolean;
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The folder that a refused write was in. Where that is as wide as `home`, it is only what the command named in it. */
export function refusedWrite(output: string, cwd: string, home: string): RefusedWrite | null {
  const lines = output.split('\n');
  const at = lines.findIndex((line) => WRITE_REFUSED.test(line));
  const context = lines.slice(Math.max(0, at - LINES_BACK), at + 1).findLast((line) => line.search(PATH) >= 0) ?? '';
  // The first of several may be the program's own name.
  const [, inQuotes, bare] = [...context.matchAll(PATH)].at(-1) ?? [];
  const named = (inQuotes ?? bare)?.trim();
  if (!named) return null;
  const path = realPath(named, cwd);
  let first = path;
  while (!entryAt(dirname(first))) first = dirname(first);
  const entry = entryAt(path);
  const isProgram = !inQuotes && entry?.isFile() && entry.mode & 0o100 && context.startsWith(named);
  if (isProgram || !isWritable(dirname(first))) return null;
  if (first !== path) return { path: first, isFolder: true };
  if (entry ? entry.isDirectory() : /mkdir|director/i.test(context))
    return isWithin(home, path) ? null : { path, isFolder: true };
  return isWithin(home, dirname(path)) ? { path, isFolder: false } : { path: dirname(path), isFolder: true };
}

const MOUNT_IN_THE_WAY = /(unlink|write|lock|remove|rename|move).*resource busy/i;

const LACKS_LOGIN = /no password|password authentication failed|using password: NO|\b(NOAUTH|E401)\b/i;

const CAUSES: [sign: RegExp, cause: string][] = [
  [
    /\.sock(et)?\b.*(refused|no such file|ENOENT)|(connect|ECONNREFUSED).*\.sock\b|docker daemon|\.s\.PGSQL\.\d+|gpg failed to sign|authentication agent|failed to connect to.* bus/i,
    "The sandbox hides the Unix sockets of the user's programs, such as Docker's, a database's and those that sign commits. A database can be reached at localhost instead.",
  ],
  [
    /\b(ENETUNREACH|EAI_AGAIN)\b|network is unreachable|temporary failure in name resolution|could not resolve host|UnknownHostException/i,
    'The sandbox reaches the network only through the proxy in $HTTPS_PROXY, which this program did not use.',
  ],
  [
    /permission denied \(publickey|terminal prompts disabled|host key verification failed|unable to locate credentials|\bENEEDAUTH\b/i,
    "The sandbox hides the user's keys and logins.",
  ],
  [
    /no usable sandbox|(create|creating|new).* namespace|unshare failed/i,
    "A program cannot make a sandbox of its own inside zsw's. For Chromium, pass --no-sandbox.",
  ],
];

/** Why the sandbox may have made a command fail, in words for the model and the user. */
export function causeIn(output: string, canWrite: boolean): string | undefined {
  if (!WRITE_REFUSED.test(output) && !MOUNT_IN_THE_WAY.test(output))
    return CAUSES.find(([sign]) => sign.test(output))?.[1];
  return canWrite
    ? "The sandbox refused a write. Commands can write in the working directory and in temporary folders, but not to what makes programs run outside it, such as the config of the user's repository or an engine's settings."
    : 'This run is read-only, so commands can write only in temporary folders.';
}

/** Those of the `withheld` variables that a failed command may have needed. */
export function missedVariables(command: string, output: string, withheld: string[]): string[] {
  const words = new Set(`${command} ${output}`.split(/\W+/));
  const named = withheld.filter((name) => words.has(name));
  return named.length === 0 && LACKS_LOGIN.test(output) ? withheld.filter((name) => !/API_KEY$/.test(name)) : named;
}

/** The loopback port that a command could not connect to, if it says which. */
export function refusedPort(output: string): number | null {
  const line = output
    .split('\n')
    .find((each) => /ECONNREFUSED|connection refused|couldn't connect to server/i.test(each));
  const [, port] = /(?:port |(?:localhost|127\.0\.0\.1|::1\]?):)(\d+)/.exec(line ?? '') ?? [];
  return port ? Number(port) : null;
}
