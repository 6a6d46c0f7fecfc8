import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import type { Answer } from '@zsw/core/contract';
import { command, usageError } from '../arguments/command.ts';
import { textOrStdin } from '../arguments/input.ts';
import { idOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';

const DONE: Record<Answer['decision'], string> = { allow: 'Allowed', deny: 'Denied', text: 'Answered' };

interface Flags {
  allow?: true;
  deny?: true;
  text?: string;
  scope: 'once' | 'run' | 'project';
  prefix?: string;
  folder?: string;
}

async function answerOf({ allow, deny, text, scope, prefix, folder }: Flags): Promise<Answer> {
  if (allow) return { decision: 'allow', scope, prefix, folder: folder && resolve(folder) };
  if (deny) return { decision: 'deny' };
  if (text !== undefined) return { decision: 'text', text: await textOrStdin(text) };
  throw usageError('give --allow, --deny or --text', 'zsw answer');
}

export const answerCommand = command('answer', 'Answer what a run, or one of its agents, is asking', [
  'zsw answer --id sa-1a2b3c4d --allow',
  'zsw answer --id sa-1a2b3c4d --allow --scope project',
  'zsw answer --id sa-1a2b3c4d --allow --scope project --prefix "docker compose"',
  'zsw answer --id wf-1a2b3c4d --text "Use the staging database"',
])
  .addOption(idOption())
  .addOption(new Option('--allow', 'let it go ahead').conflicts(['deny', 'text']))
  .addOption(new Option('--deny', 'refuse it').conflicts('text'))
  .option('--text <text>', 'the answer to a question; "-" reads it from standard input')
  .addOption(
    new Option('--scope <scope>', 'how long --allow holds')
      .choices(['once', 'run', 'project'] as const)
      .default('once' as const)
      .conflicts(['deny', 'text']),
  )
  .addOption(new Option('--prefix <words>', 'allow every command that starts so').conflicts(['deny', 'text', 'folder']))
  .addOption(new Option('--folder <dir>', 'allow every path in this folder').conflicts(['deny', 'text']))
  .option('--request <id>', 'which request, as `zsw status` lists them (default: the oldest)')
  .action(async ({ id, request: requestId, ...flags }) => {
    const answer = await answerOf(flags);
    const request = await call('access.answer', { id, requestId, answer });
    const subject = flags.prefix ? `${flags.prefix} …` : (flags.folder ?? request.subject);
    await print({ id, request, ...answer }, () => `${DONE[answer.decision]}. ${request.kind}: ${subject}`);
  });
