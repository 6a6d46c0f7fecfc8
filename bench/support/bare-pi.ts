// A program: the reading workload on pi's SDK with nothing around it, which is as fast as zsw could be.
// It answers each list of tasks that its parent sends with `{ ms, result }`.
import * as pi from '@earendil-works/pi-coding-agent';
import PQueue from 'p-queue';
import { timed } from './case.ts';
import { AT_ONCE, brief } from './reading.ts';

const cwd = process.cwd();
const agentDir = pi.getAgentDir();
const modelRuntime = await pi.ModelRuntime.create();
const settingsManager = pi.SettingsManager.create(cwd, agentDir, { projectTrusted: false });
const resourceLoader = new pi.DefaultResourceLoader({ cwd, agentDir, settingsManager });
await resourceLoader.reload();
const shared = { cwd, modelRuntime, settingsManager, resourceLoader, model: modelRuntime.getModel('mock', 'm1') };

async function ask(task: string): Promise<unknown> {
  const { session } = await pi.createAgentSession({ ...shared, sessionManager: pi.SessionManager.create(cwd) });
  await session.prompt(task);
  const answer = session.getLastAssistantText() ?? '';
  session.dispose();
  return brief(answer);
}

process.on('message', async (tasks: string[]) => {
  const queue = new PQueue({ concurrency: AT_ONCE });
  const { ms, value } = await timed(() => queue.addAll(tasks.map((task) => () => ask(task))));
  process.send?.({ ms, result: value });
});
