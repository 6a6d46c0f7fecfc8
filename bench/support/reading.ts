// The workload of several cases: each agent reads a file, and answers with 2 KB that begin with what it found there.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { ModelRequest, Part } from '@zsw/scripted-model';

export const AT_ONCE = 16;
const FILES = 200;
const ANSWER_LENGTH = 2048;
const CHUNK_LENGTH = 16;

const fileName = (index: number): string => `notes/${index % FILES}.txt`;
const secret = (index: number): string => `secret-${index % FILES}.`;
const answerFor = (found: string): string => found.padEnd(ANSWER_LENGTH - 1, ' The file is in order.').concat('.');

export const READING_FILES = Object.fromEntries(
  Array.from({ length: FILES }, (_, index) => [
    fileName(index),
    `${secret(index)}\n${'A line of notes.\n'.repeat(40)}`,
  ]),
);

export const readingTasks = (repo: string, agents: number): string[] =>
  Array.from({ length: agents }, (_, index) => `Task ${index}: report on <${join(repo, fileName(index))}>`);

/** A runtime may limit the length of one `parallel`, so the tasks go in groups, all of which start at once. */
export const READING_SCRIPT = `export const meta = { name: 'reading', description: 'Each agent reports on a file' }
const groups = []
for (let i = 0; i < args.tasks.length; i += 1000) groups.push(args.tasks.slice(i, i + 1000))
const brief = (answer) => answer && [answer.split(' ')[0], answer.length]
const answers = await Promise.all(groups.map((tasks) => parallel(tasks.map((task) => () => agent(task).then(brief)))))
return answers.flat()
`;

/** The secret is only in the file, so a right answer shows that the tool really ran. */
export function readingModel({ messages, tools }: ModelRequest): Part[] {
  const read = messages.findLast(({ role }) => role === 'tool');
  if (read) {
    const answer = answerFor(read.text.match(/secret-\d+\./)?.[0] ?? 'nothing');
    return (answer.match(new RegExp(`.{1,${CHUNK_LENGTH}}`, 'g')) ?? []).map((text) => ({ text }));
  }
  const path = messages.map(({ text }) => text.match(/report on <(.+?)>/)?.[1]).findLast(Boolean);
  if (!path) return [{ text: 'Ready.' }];
  if (tools.includes('zsw_shell')) return [{ tool: 'zsw_shell', input: { command: `cat '${path}'` } }];
  if (tools.includes('exec_command')) return [{ tool: 'exec_command', input: { cmd: `cat '${path}'` } }];
  if (tools.includes('todowrite')) return [{ tool: 'read', input: { filePath: path } }];
  return [tools.includes('Read') ? { tool: 'Read', input: { file_path: path } } : { tool: 'read', input: { path } }];
}

/** What the script keeps of an answer. */
export const brief = (answer: string): unknown => [answer.split(' ')[0], answer.length];

/** `result` is what the script returns: each answer's first word and its length. */
export function checkAnswers(result: unknown, agents: number): void {
  assert.deepEqual(
    result,
    Array.from({ length: agents }, (_, index) => [secret(index), ANSWER_LENGTH]),
  );
}
