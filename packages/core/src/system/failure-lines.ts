const MAX_LINE_LENGTH = 400;
/** The first error is often a heading, and the cause is just below it. */
const LINES_OF_CONTEXT = 2;

/** How package managers, compilers, test runners and shells begin the report of a failure. */
const ERROR =
  /^(npm (error|ERR!) |\[ERROR\] |\[?ERR_|FAIL|not ok |--- FAIL|[✖×] |([\w.]+\.)?\w*(Error|Exception)( \[\w+\])?: )|(^|: )(fatal|fatal error|error|ERROR)( ?\[?[A-Z]+\d+\]?)?[: ] ?\S|: (command )?not found$|: No such file or directory$|: Permission denied$|: Read-only file system$/;

/** What is printed around every failure, and says nothing of this one. */
const BOILERPLATE = [
  /^(npm (error|ERR!)|\[(ERROR|INFO)\])[\s-]*$/,
  /^npm (error|ERR!) (code|errno|syscall|path|command|A complete log|Clean install|Usage|notarget In most cases)\b/,
  /^(npm )?\[?warn(ing)?\b/i,
  /^\[ERROR\] (To see the full|Re-run Maven|For more information|After correcting|COMPILATION ERROR|(-> )?\[Help| {2}mvn )/,
  /^error: (subprocess-exited-with-error|metadata-generation-failed|could not compile)/,
  /^(note: This (error originates|is an issue)|(hint:|╰─>) See above|│ exit code|\[end of output\]|\[notice\]|× .* did not run successfully)/,
  /^(For more information about|info Visit|error Command failed|ELIFECYCLE|Node\.js v\d)/,
  /^at \S.*(\)|:\d+)( \{)?$/,
  /^[^\p{L}\p{N}]*$/u,
];

/** A line as the terminal ended up showing it, without a spinner's frames. */
function asShown(line: string): string {
  const last = line.split('\r').findLast((part) => part.trim()) ?? '';
  return last
    .slice(0, 4 * MAX_LINE_LENGTH)
    .replace(/[\u2800-\u28ff]|[^\b]?[\b]/g, '')
    .trim();
}

const cut = (line: string): string => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line);

/** The few lines of a failed command's plain output that say why: its first error, or else its end. */
export function failureLines(output: string): string {
  const lines = output
    .split('\n')
    .map(asShown)
    .filter((line) => !BOILERPLATE.some((pattern) => pattern.test(line)));
  const first = lines.findIndex((line) => ERROR.test(line));
  const chosen = first < 0 ? lines.slice(-1 - LINES_OF_CONTEXT) : lines.slice(first, first + 1 + LINES_OF_CONTEXT);
  // An early error may have been survived. npm and Maven begin every line of their report alike, down to its advice.
  const last = lines.findLast((line) => ERROR.test(line) && !/^(npm |\[ERROR)/.test(line));
  return [...new Set([...chosen, ...(last ? [last] : [])])].map(cut).join('\n').toWellFormed();
}
