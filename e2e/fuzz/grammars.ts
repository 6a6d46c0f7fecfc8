import { join } from 'node:path';
import { readSchema } from '../../apps/cli/src/arguments/input.ts';
import { commaList, decimal, wholeNumber } from '../../apps/cli/src/arguments/values.ts';
import { inert } from '../../apps/cli/src/output/inert.ts';
import { parseInputs } from '../../apps/cli/src/workflows/inputs.ts';
import { secretVariables } from '../../packages/core/src/access/environment.ts';
import { jsonObjectIn } from '../../packages/core/src/agents/json-in-text.ts';
import { GitUrl } from '../../packages/core/src/contract/manifest.ts';
import { classifyModelError, namedReset, readableError } from '../../packages/core/src/engines/shared/models/errors.ts';
import { namedModel, pickModel } from '../../packages/core/src/engines/shared/models/names.ts';
import { leadsACommand, refuseCommand } from '../../packages/core/src/engines/shared/tools/command-scopes.ts';
import { toolPolicy } from '../../packages/core/src/engines/shared/tools/limits.ts';
import { parseHunks } from '../../packages/core/src/git/hunks.ts';
import { importLegacyRuns } from '../../packages/core/src/host/history/v1/import.ts';
import { parseAgentFile } from '../../packages/core/src/library/agents/agent-file.ts';
import { resolveInputs } from '../../packages/core/src/library/workflows/inputs.ts';
import { lintWorkflow } from '../../packages/core/src/library/workflows/lint.ts';
import { newRunFields, slugOf } from '../../packages/core/src/store/new-run.ts';
import { readProjectSettings } from '../../packages/core/src/store/project-settings.ts';
import { readTranscriptPage } from '../../packages/core/src/store/transcript-file.ts';
import { Redactor } from '../../packages/core/src/system/redactor.ts';
import { isSafeToParse } from '../../packages/ui/src/components/markdown-limits.ts';

const JSON_WORDS = ['{', '}', '[', ']', '"', ':', ',', '\\', 'null', '1e999', '-1', '"__proto__"'];
const YAML_WORDS = [
  ':',
  ': ',
  '- ',
  '  ',
  '\t',
  '"',
  "'",
  '[',
  ']',
  '{',
  '}',
  '#',
  '&a ',
  '*a',
  '<<: ',
  '|',
  '? ',
  '：',
];
const TOOL_WORDS = ['Bash', 'Read', 'mcp__a', '__', '(', ')', '*', ':*', ',', 'git'];
const SHELL_WORDS = ['git', '-c', '--a', "'", '"', '\\', ';', '&&', '|', '$(', '`', '2>&1', '*', '?', '[', ']', '/'];
const SCRIPT_WORDS = [
  'agent(',
  '(',
  ')',
  '[',
  ']',
  '{',
  '}',
  '`',
  '${',
  ';',
  'a',
  '.',
  '=>',
  '+',
  'await ',
  '//',
  '/*',
  ',',
];
const INPUTS = Object.fromEntries(
  ['string', 'number', 'boolean', 'list'].map((type) => [type, { type, description: '', required: false }]),
);
const MODELS = ['a/claude-sonnet-4-5', 'b/m1'].map((name) => namedModel(name, false));
const KEY = 'sk-0123456789abcdef';

/** Commander turns this error into a usage message. */
function asOption(parse, text) {
  try {
    parse(text);
  } catch (error) {
    if (error.code !== 'commander.invalidArgument') throw error;
  }
}

/** Each reader of outside text, with the words that take it into its corners. */
export function grammars(home, store) {
  const saved = (name, text) => {
    home.write({ [name]: text });
    return join(home.path, name);
  };
  const runId = store.runs.newId('agent');
  store.runs.create({ ...newRunFields('task'), id: runId, kind: 'agent', parentId: null }, 'task');
  const created = '{"type":"created","ts":1,"subagentId":"sa-00000001"';

  return {
    'an agent file': {
      words: ['---\n', '-', '<!--', '-->', '```', 'tools:', 'description: ', '\u200b', '\u001b[', ...YAML_WORDS],
      read: parseAgentFile,
    },
    'front matter': {
      words: ['name: ', 'description: ', 'tools: ', 'permission:\n  ', 'skills: ', 'model: ', 'deny', ...YAML_WORDS],
      read: (text) => parseAgentFile(`---\n${text}\n---\nBody`),
    },
    "an agent file's tools": {
      words: [...TOOL_WORDS, '#', '"', ':', '-'],
      read: (text) => parseAgentFile(`---\ntools: ${text}\n---\nBody`),
    },
    'a tool limit': {
      words: TOOL_WORDS,
      read: (text) => toolPolicy({ allow: [text], deny: [text] }).refuseCommand('git diff'),
    },
    'a shell command': {
      words: SHELL_WORDS,
      read: (text) => [refuseCommand(text, ['git:*'], ['rm *']), leadsACommand('git *', text)],
    },
    'a script': {
      words: [...SCRIPT_WORDS, 'Date.now()', 'import ', 'phase("a")', 'const a = 1;'],
      read: (text) => lintWorkflow(saved('a.js', `export const meta = { name: 'a', description: 'b' };\n${text}`)),
    },
    "a script's meta": {
      words: [...SCRIPT_WORDS, 'inputs:{', 'phases:[', 'a:', 'type:', "'list'", 'default:', 'null', '-1', '...'],
      read: (text) => lintWorkflow(saved('a.js', `export const meta = { name: 'a', description: 'b', ${text} };`)),
    },
    'a Node module': {
      words: [...SCRIPT_WORDS, 'module.exports', '=', 'run', 'const ', 'export const meta'],
      read: (text) => lintWorkflow(saved('a.js', `exports.name = 'a';\n${text}`)),
    },
    'a manifest': {
      words: [
        'inputs:\n  a: ',
        'skills: ',
        'hooks: ',
        'phases:\n  - name: a\n    ',
        'needs: ',
        'a',
        '!!',
        ...YAML_WORDS,
      ],
      read: (text) => lintWorkflow(saved('package/manifest.yaml', `name: a\ndescription: b\n${text}`)),
    },
    "a phase's prompt and check": {
      words: ['{{', '}}', 'item', 'inputs.', 'run.task', '.', ...SHELL_WORDS],
      read(text) {
        const phases = [{ name: 'a', prompt: text, check: text }];
        return lintWorkflow(saved('package/manifest.yaml', { name: 'a', description: 'b', phases }));
      },
    },
    "a workflow's inputs": {
      words: [...JSON_WORDS, 'true', '0x1'],
      read: (text) => resolveInputs({ name: 'a', inputs: INPUTS }, { string: text, list: text, number: text }),
    },
    "a workflow's flags": {
      words: [...Object.keys(INPUTS).map((name) => ` --${name}`), '=', '-', '--', '--no-', 'a'],
      read: (text) => parseInputs({ name: 'a', inputs: INPUTS }, text.split(' ')),
    },
    "an option's value": {
      words: ['1', '.', ',', '-', 'e', '\u001b', '\u202e'],
      read: (text) => [commaList, decimal, wholeNumber, inert].map((parse) => asOption(parse, text)),
    },
    'a schema on the command line': { words: [...JSON_WORDS, '.json', './'], read: readSchema },
    'a settings file': {
      words: [...JSON_WORDS, '"setup"', '"keep"', '//', '/*'],
      read: (text) => saved('.zsw/config.json', text) && readProjectSettings(home.path, ''),
    },
    'JSON in a reply': { words: [...JSON_WORDS, '```', 'json'], read: jsonObjectIn },
    "a provider's error": {
      words: ['oauth', 'try again in ', '1', '.', 's', 'min', ', ', 'and ', '429', '(', ':', '{"message":"a"}', '{'],
      read: (text) => [classifyModelError, namedReset, readableError].map((read) => read(text)),
    },
    "a model's name": {
      words: ['/', 'sonnet', 'm1', '-', '4', ':'],
      read: (text) => pickModel(text, MODELS, MODELS[0]),
    },
    'a git address': { words: ['https://', 'a', '@', ':', '.', '-', '/'], read: (text) => GitUrl.safeParse(text) },
    'a diff': { words: ['@@ -', '1', ',', ' +', ' @@', '\\', '-'], read: (text) => parseHunks(Buffer.from(text)) },
    'a task': { words: ['a', '-', '登', '😀', '\ud83d', '#'], read: (text) => [slugOf(text), newRunFields(text)] },
    'a search': {
      words: ['a', '登', '"', '*', 'NEAR(', 'OR', '-', '^', ':', '\u0301', '\ud83d'],
      read(text) {
        store.search.index(runId, 'task', text);
        store.search.find(text.slice(0, 500), { limit: 10 });
      },
    },
    'the records of zsw 1.0': {
      words: [...JSON_WORDS, `${created}}\n`, `${created},"tokens":`, `${created},"slug":`, '}\n'],
      read: (text) => saved('old/records.jsonl', text) && importLegacyRuns(store, join(home.path, 'old')),
    },
    'a transcript': { words: [...JSON_WORDS, '{"seq":1}\n'], read: (text) => readTranscriptPage(saved('log', text)) },
    'a variable': {
      words: ['://', ':', '@', 'a', 'sk-', 'bearer ', 'key', '1', '_'],
      read: (text) => secretVariables({ ...home.env, A: text, [text.slice(0, 200)]: '' }),
    },
    "an engine's settings": {
      words: ['env_key', 'env_http_headers', '=', ']', '"apiKey"', ':', '"', 'a'],
      read: (text) =>
        saved('.codex/config.toml', text) && saved('.pi/agent/models.json', text) && secretVariables(home.env),
    },
    "a command's output": { words: [KEY, 's', 'sk-'], read: (text) => new Redactor([KEY]).piece(text) },
    Markdown: { words: ['>', '- ', '1. ', '*', '[', '\t'], read: isSafeToParse },
  };
}
