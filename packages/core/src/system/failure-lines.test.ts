import { expect, test } from 'vitest';
import { failureLines } from './failure-lines.ts';

const NPM_LOG = '⠹npm error A complete log of this run can be found in: /home/me/.npm/_logs/debug-0.log\n⠹';

// Abridged from what each program printed on a terminal.
test.each([
  [
    'npm ci',
    `npm warn Unknown user config "nodedir".\n⠙⠹npm error code EUSAGE\n⠹npm error\nnpm error \`npm ci\` can only install packages when your package.json and package-lock.json are in sync.\nnpm error\nnpm error Missing: ms@2.1.3 from lock file\nnpm error\nnpm error Clean install a project\n${'npm error   --omit\n'.repeat(80)}${NPM_LOG}`,
    /^npm error `npm ci` can only .*\nnpm error Missing: ms@2\.1\.3/,
  ],
  [
    'a script of npm',
    `> postinstall\n⠙node:internal/modules/cjs/loader:1503\n  throw err;\n  ^\n\nError: Cannot find module './gen.js'\n    at Module._load (node:internal/modules/cjs/loader:1285:25)\n\nNode.js v24.16.0\n⠙npm error code 1\nnpm error command failed\n${NPM_LOG}`,
    /^Error: Cannot find module '\.\/gen\.js'$/,
  ],
  [
    'pnpm',
    'Progress: resolved 1\n\u2009ERR_PNPM_OUTDATED_LOCKFILE\u2009 Cannot install with "frozen-lockfile"\n\nNote that in CI\n\n  Failure reason:\n  specifiers differ\n* 1 dependencies were added',
    /^ERR_PNPM_OUTDATED_LOCKFILE/,
  ],
  [
    'pip',
    '  Getting requirements to build wheel ... -\b \berror\n  error: subprocess-exited-with-error\n  \n  × Getting requirements to build wheel did not run successfully.\n  │ exit code: 1\n      Traceback (most recent call last):\n        File "<string>", line 2, in <module>\n      RuntimeError: pg_config executable not found.\n      [end of output]\n  \n  note: This error originates from a subprocess, and is likely not a problem with pip.\nerror: subprocess-exited-with-error\n',
    /^RuntimeError: pg_config executable not found\./,
  ],
  [
    'cargo',
    '    Building [=>  ] 0/1\r   Compiling a v0.1.0\nerror[E0425]: cannot find function `missing` in this scope\n --> src/main.rs:1:23\n  |\n1 | fn main() { missing(); }\n\nFor more information about this error, try `rustc --explain E0425`.\nerror: could not compile `a` (bin "a") due to 1 previous error\n',
    /^error\[E0425\]: cannot find function `missing` in this scope\n--> src\/main\.rs:1:23/,
  ],
  [
    'maven',
    '[WARNING] The POM for x is missing\n[INFO] BUILD FAILURE\n[INFO] -----\n[ERROR] Plugin x:2.6 could not be resolved -> [Help 1]\n[ERROR] \n[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch.\n[ERROR] [Help 1] http://cwiki.apache.org/\n',
    /^\[ERROR\] Plugin x:2\.6 could not be resolved -> \[Help 1\]$/,
  ],
  ['bash', 'bash: line 1: pnpm: command not found\n', /^bash: line 1: pnpm: command not found$/],
  ['a script that survives its first error', 'error: no cache\n1\n2\n3\nfatal: no database\n', /\nfatal: no database$/],
  ['a script of its own wording', '1\n2\n3\nPlease start the database\n\n', /^2\n3\nPlease start the database$/],
])('finds the cause in the output of %s', (_, output, cause) => {
  expect(failureLines(output)).toMatch(cause);
});

test('a very long line is cut', () => {
  expect(failureLines(`error: ${'x'.repeat(1_000_000)}`)).toHaveLength(401);
});
