import { basename } from 'node:path';
import { readCommands } from '../../../system/command-line.ts';

/** Whether `text` is `pattern` with anything in place of each `*`. */
export function matchesWildcards(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** `git:*` and `git *` both mean git with any arguments or none. */
const normalize = (scope: string): string => scope.replace(/:\*$/, ' *').replace(/\s+/g, ' ');

function isWithin(scope: string, words: string[]): boolean {
  // Once the words are joined, a program named "git x/../rm" would pass for git.
  if (words[0]?.includes(' ')) return false;
  const pattern = normalize(scope);
  return matchesWildcards(pattern, words.join(' ') + (pattern.endsWith(' *') ? ' ' : ''));
}

/** Either may hold wildcards: the scope's are the user's, the word's are for the shell. */
const mayMean = (word: string, wanted: string): boolean =>
  matchesWildcards(wanted, word) || matchesWildcards(word.replace(/\?|\[[^[\]]*\]/g, '*'), wanted);

/** Finds a scope's words in order anywhere in a command, as in `sudo /bin/rm x`, `sh -c "rm x"` or `git -C . push`. */
function mentions(scope: string, words: string[]): boolean {
  const wanted = normalize(scope).replace(/ \*$/, '').split(' ');
  for (const word of words.join(' ').split(/[\s;&|()`'"]+/)) {
    const [next] = wanted;
    if (next !== undefined && (mayMean(word, next) || mayMean(basename(word), next))) wanted.shift();
  }
  return wanted.length === 0;
}

/** Why a command line is outside scopes such as `git diff:*`, or null. A null `allowed` is unrestricted. */
export function refuseCommand(line: string, allowed: string[] | null, denied: string[]): string | null {
  if (!allowed && denied.length === 0) return null;
  const commands = readCommands(line);
  if (!commands) {
    return 'Your commands are limited, so write them plainly: no variables, substitutions, subshells, comments or redirections.';
  }
  const forbidden = denied.find((scope) => commands.some((words) => mentions(scope, words)));
  if (forbidden) return `You may not run commands that match: ${forbidden}`;
  if (allowed && !commands.every((words) => allowed.some((scope) => isWithin(scope, words)))) {
    return `You may run only commands that match: ${allowed.join(', ')}`;
  }
  return null;
}

/** Whether some command of a line plainly starts as `scope` says. Unlike a limit, this lets an unreadable line pass. */
export const leadsACommand = (scope: string, line: string): boolean =>
  line.split(/[;&|\n()`]/).some((command) => isWithin(scope, command.trim().split(/\s+/)));
