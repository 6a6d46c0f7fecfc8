/**
 * One step through a command: a quoted or escaped piece of a word, a separator, blank space, or a harmless
 * redirection. Substitutions, variables, subshells and other redirections match nothing, so reading stops there.
 */
const TOKEN =
  /(?<ignored>(?:[12]?>&[12]|[12]?> ?\/dev\/null)(?=[\s;&|]|$))|'(?<single>[^']*)'|"(?<double>[^"$`\\]*)"|\\(?<escaped>[^\n])|(?<separator>[;&|\n])|(?<blank>[ \t]+)|(?<plain>[^\s'"\\;&|$`<>(){}#]+)/gy;

/** The words of each command in a list or pipeline, or null if only a shell could tell what would run. */
export function readCommands(line: string): string[][] | null {
  const commands: string[][] = [[]];
  let read = 0;
  let inWord = false;
  for (const { 0: token, groups = {} } of line.matchAll(TOKEN)) {
    read += token.length;
    const piece = groups.single ?? groups.double ?? groups.escaped ?? groups.plain;
    const words = commands.at(-1) ?? [];
    if (piece !== undefined) words.push(inWord ? words.pop() + piece : piece);
    if (groups.separator) commands.push([]);
    inWord = piece !== undefined;
  }
  return read === line.length ? commands.filter((words) => words.length > 0) : null;
}

const FOLDER_LINE = /^(cd '(?:[^']|'\\'')*') \|\| exit\n/;

const singleQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Quotes a word for a shell, unless it needs none. */
export const shellWord = (word: string): string => (/^[\w@%+:,./-]+$/.test(word) ? word : singleQuoted(word));

/** A command that runs in `folder`, or not at all. */
export const inFolder = (folder: string, command: string): string => `cd ${singleQuoted(folder)} || exit\n${command}`;

/** Undoes {@link inFolder}. */
export function splitFolder(line: string): { folder: string | null; command: string } {
  const [first = '', cd = ''] = FOLDER_LINE.exec(line) ?? [];
  return { folder: readCommands(cd)?.[0]?.[1] ?? null, command: line.slice(first.length) };
}
