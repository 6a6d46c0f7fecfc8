import { basename } from 'node:path';
import { readCommands, shellWord, splitFolder } from '../system/command-line.ts';
import { isWithin, realPath } from '../system/real-path.ts';

/** Programs that run whatever their arguments say, in ways too many to tell a safe prefix. */
const WRAPPER =
  /^(sudo|doas|su|pkexec|env|eval|exec|command|builtin|source|\.|cd|time|timeout|nice|nohup|setsid|stdbuf|xargs|watch|find|ssh|[gmn]?awk|sed|busybox|chroot|nsenter|unshare|script|xcrun|arch|caffeinate|open|xvfb-run)$/;
/** Programs that run the script, module or package that is named next. */
const INTERPRETER =
  /^((ba|da|z|k|c|tc|fi)?sh|pwsh|node(js)?|deno|bun|tsx|ts-node|python|pypy|ruby|perl|php|lua|java|rscript|osascript|npx|pnpx|bunx|uvx)[\d.]*$/;
/** Programs that mean little without their subcommand. */
const TOOLBOX = /^(git|gh|docker|podman|kubectl|npm|pnpm|yarn|uv|pipx|poetry|conda|bundle|cargo|go)$/;
const RUNS_NEXT = /^(run|exec|eval|dlx|x|-m)$/;
const SUBCOMMAND = /^[a-z][a-z\d:_-]*$/;

const programOf = (word: string): string => basename(word).toLowerCase();

const runsAnything = (word: string): boolean => [WRAPPER, INTERPRETER].some((kind) => kind.test(programOf(word)));

/** Whether a word says what is to run, and so narrows a prefix that ends in it. */
const namesOneThing = (word: string): boolean => /^[\w@./]/.test(word) && !runsAnything(word) && !TOOLBOX.test(word);

/** How many of a command's words say what kind of command it is. Zero if no prefix would be narrow. */
function prefixLength([first = '', second = '', third = '']: string[]): number {
  const program = programOf(first);
  if (!/^[\w./-]+$/.test(first) || WRAPPER.test(program)) return 0;
  const isInterpreter = INTERPRETER.test(program);
  const isToolbox = TOOLBOX.test(program);
  if ((isInterpreter || isToolbox) && RUNS_NEXT.test(second)) return second !== 'eval' && namesOneThing(third) ? 3 : 0;
  if (isInterpreter) return namesOneThing(second) ? 2 : 0;
  if (SUBCOMMAND.test(second)) return runsAnything(second) ? 0 : 2;
  return isToolbox ? 0 : 1;
}

/** The commands of a line that a prefix could cover: a plain one, which runs in `cwd` or below. Otherwise none. */
export function plainCommands(line: string, cwd: string): string[][] {
  const { folder, command } = splitFolder(line);
  const home = realPath(cwd);
  const staysHome = folder === null || (folder.startsWith('/') && isWithin(realPath(folder), home));
  return (staysHome && readCommands(command)) || [];
}

export function allStartWith(commands: string[][], prefix: string): boolean {
  const [wanted, ...more] = readCommands(prefix) ?? [];
  if (!wanted || more.length > 0 || commands.length === 0) return false;
  return commands.every((words) => wanted.every((word, index) => words[index] === word));
}

/** Such as `docker compose` or `npm run build`, and never a program that would run anything. */
export function proposePrefix(commands: string[][]): string | null {
  const [words = []] = commands;
  const prefix = words.slice(0, prefixLength(words)).map(shellWord).join(' ');
  return allStartWith(commands, prefix) ? prefix : null;
}
