// A program: runs each list of commands that its parent sends, a process for each, and answers with `{ ms, result }`.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import PQueue from 'p-queue';
import { timed } from './case.ts';
import { AT_ONCE, brief } from './reading.ts';

async function ask([file = '', ...args]: string[]): Promise<unknown> {
  const running = promisify(execFile)(file, args);
  // An engine waits for the rest of its prompt while its input is open.
  running.child.stdin?.end();
  return brief((await running).stdout.trim());
}

process.on('message', async (commands: string[][]) => {
  const queue = new PQueue({ concurrency: AT_ONCE });
  const { ms, value } = await timed(() => queue.addAll(commands.map((command) => () => ask(command))));
  process.send?.({ ms, result: value });
});
