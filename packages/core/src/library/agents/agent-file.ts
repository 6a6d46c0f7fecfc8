import { Thinking } from '../../contract/index.ts';
import { type Document, type Field, fieldValue, keyOf, readDocument, textOf } from '../frontmatter.ts';
import type { Parsed } from '../reader.ts';
import { combineLimits, readAllowed, readDenied, readPermissions, type ToolLists } from './tool-limits.ts';

export interface AgentFile {
  description: string;
  when: string;
  body: string;
  model: string | null;
  engine: string | null;
  thinking: Thinking | null;
  tools: ToolLists;
  maxTurns: number | null;
  readOnly: boolean;
  worktree: boolean;
  /** Names or paths. Null if the file does not mention skills. */
  skills: string[] | null;
  warnings: string[];
}

const TOOL_READERS = new Map([
  ['tools', readAllowed],
  ['allowedtools', readAllowed],
  ['disallowedtools', readDenied],
  ['permission', readPermissions],
  ['permissions', readPermissions],
]);
const TURN_KEYS = ['maxturns', 'maxsteps'];
const THINKING_KEYS = ['thinking', 'thinkinglevel', 'effort', 'reasoningeffort', 'variant'];
const UNSUPPORTED_KEYS = ['hooks', 'mcpservers'];
/** To overlook one of these would leave an agent with more than its author meant. */
const LIMIT_KEYS = new Set([...TOOL_READERS.keys(), ...TURN_KEYS, 'readonly', 'permissionmode', 'access']);
const KNOWN_KEYS = new Set([
  ...LIMIT_KEYS,
  ...THINKING_KEYS,
  ...UNSUPPORTED_KEYS,
  ...['name', 'model', 'engine', 'skills', 'skill', 'isolation', 'disable', 'disabled', 'enabled'],
  ...['color', 'memory', 'background', 'initialprompt', 'mode', 'temperature', 'promptmode', 'systempromptmode'],
]);
const YES = /^(true|yes|on|1)$/i;
const NO = /^(false|no|off|0)$/i;

/** Why the file's limits are in doubt, or null. */
function findDoubt({ fields, body, unclosed }: Document): string | null {
  const limitIn = (lines: string[]): string | undefined => lines.find((line) => LIMIT_KEYS.has(keyOf(line)));
  const keys = fields.map(({ key }) => key).filter((key) => LIMIT_KEYS.has(key));
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated) return `It sets "${repeated}" more than once. Keep one.`;

  const unread = fields.flatMap(({ value, verbatim }) => (verbatim ? String(value).split('\n') : []));
  const buried = limitIn(unread.map((line) => line.trim()));
  if (buried) return `The line "${buried}" is inside another field. Remove its indentation, or reword it.`;

  // Examples of frontmatter stand in code fences, and a heading such as "Tools:" is prose.
  const prose = body.split('```', 1)[0] as string;
  const settings = prose.split('\n').filter((line) => (unclosed || /^[a-z]/.test(line)) && !keys.includes(keyOf(line)));
  const stray = /^---/m.test(prose) && limitIn(settings);
  return stray ? `The line "${stray}" is outside the frontmatter. Start the file with ---, and close with ---.` : null;
}

/** A field's first line: after a broken field, the lines that follow are not part of its value. */
function wordOf(fields: Field[], ...keys: string[]): string {
  const value = fieldValue(fields, ...keys);
  const text = value instanceof Map ? '{…}' : textOf(value);
  return (text.split('\n', 1)[0] as string).trim();
}

function readModel(fields: Field[]): Pick<AgentFile, 'model' | 'thinking' | 'warnings'> {
  const [model = '', variant = ''] = wordOf(fields, 'model').split('#');
  const level = (wordOf(fields, ...THINKING_KEYS) || variant).toLowerCase();
  const thinking = Thinking.safeParse(level === 'none' || level === 'false' ? 'off' : level).data ?? null;
  return {
    model: /^(inherit|default|)$/i.test(model.trim()) ? null : model.trim(),
    thinking,
    warnings: level && !thinking ? [`The thinking level "${level}" is not one of ${Thinking.options.join(', ')}.`] : [],
  };
}

function readSkills(fields: Field[]): string[] | null {
  const value = fieldValue(fields, 'skills', 'skill');
  // pi's switch: true is the usual skills, and false is none.
  if (value === undefined || typeof value === 'boolean') return value === false ? [] : null;
  return (Array.isArray(value) ? value : textOf(value).split(/[,\n]/)).map(textOf).filter(Boolean);
}

function interpret(document: Document): AgentFile | string {
  const { fields, body } = document;
  const word = (...keys: string[]): string => wordOf(fields, ...keys);
  const prose = (...keys: string[]): string => textOf(fieldValue(fields, ...keys)).replaceAll('\\n', '\n');

  if (fields.length === 0 && !body) return 'It is empty.';
  if (YES.test(word('disable', 'disabled')) || NO.test(word('enabled'))) return 'Its frontmatter switches it off.';
  const doubt = findDoubt(document);
  if (doubt) return doubt;

  const limits = [];
  for (const field of fields) {
    const limit = TOOL_READERS.get(field.key)?.(field);
    if (limit === null)
      return `Its "${field.key}" field cannot be read. Write a list such as "Read, Grep", or indented lines such as "edit: deny".`;
    if (limit) limits.push(limit);
  }
  // OpenCode's `steps` is also a word that prose and private fields use.
  const steps = fields.find(({ key, value }) => key === 'steps' && /^\d+$/.test(textOf(value)));
  const turns = word(...TURN_KEYS) || textOf(steps?.value);
  if (!/^\d*$/.test(turns)) return `Its turn limit is "${turns}". Write a whole number.`;
  const readOnly = word('readonly');
  if (readOnly && !YES.test(readOnly) && !NO.test(readOnly)) return `"readonly" is "${readOnly}". Write true or false.`;

  const { model, thinking, warnings } = readModel(fields);
  warnings.push(...limits.flatMap((limit) => limit.warnings));
  if (document.recovered) warnings.push('Its frontmatter is not valid YAML, and was read one field at a time.');
  if (document.unclosed) warnings.push('Its frontmatter has no closing ---, so the whole file is the instructions.');
  for (const { key } of fields) if (UNSUPPORTED_KEYS.includes(key)) warnings.push(`Its "${key}" field is ignored.`);

  return {
    description: prose('description'),
    when: prose('when', 'whentouse'),
    body,
    model,
    engine: word('engine').toLowerCase() || null,
    thinking,
    tools: combineLimits(limits),
    maxTurns: Number(turns) || null,
    readOnly: YES.test(readOnly) || /^plan$/i.test(word('permissionmode')) || /^read-?only$/i.test(word('access')),
    worktree: /^worktree$/i.test(word('isolation')),
    skills: readSkills(fields),
    warnings,
  };
}

/** Reads the agent files of zsw 1.0, Claude Code, pi and OpenCode, from text with LF line endings. */
export async function parseAgentFile(text: string): Promise<Parsed<AgentFile>> {
  const document = await readDocument(text, KNOWN_KEYS);
  if (typeof document === 'string') return { error: document };
  const name = wordOf(document.fields, 'name') || undefined;
  const agent = interpret(document);
  return typeof agent === 'string' ? { name, error: agent } : { name, content: agent };
}
