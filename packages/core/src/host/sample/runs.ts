import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { AgentStart, type Environment, WorkflowStart } from '../../contract/index.ts';
import { git } from '../../system/git.ts';
import type { Services } from '../services.ts';
import { SAMPLE_MODEL } from './index.ts';
import { FILES, REVIEW_TASK, SCENES } from './scenes.ts';

/** The scenes edit these exact files, so each opening puts them back, after committing what the user left. */
async function layOutRepository(cwd: string, env: Environment): Promise<void> {
  const options = { cwd, env, settings: ['user.name=zsw', 'user.email=zsw@localhost', 'init.defaultBranch=main'] };
  const commit = async (message: string): Promise<void> => {
    await git(['add', '-A'], options);
    // Exit code 1 is "nothing to commit".
    await git(['commit', '-m', message], { ...options, exitCodes: [0, 1] });
  };
  await mkdir(cwd, { recursive: true });
  await git(['init'], options);
  await commit('Keep the changes made in the sample');
  for (const [name, content] of Object.entries(FILES)) {
    await mkdir(dirname(join(cwd, name)), { recursive: true });
    await writeFile(join(cwd, name), content);
  }
  await commit('Lay out the sample');
}

export async function startSampleRuns({ sample, agents, workflows }: Services, env: Environment): Promise<string[]> {
  await layOutRepository(sample.project, env);
  const common = { cwd: sample.project, engine: 'pi', model: SAMPLE_MODEL };
  const runs = await Promise.all([
    ...SCENES.map((scene) => agents.start(AgentStart.parse({ ...common, ...scene }), env)),
    workflows.start(WorkflowStart.parse({ ...common, workflow: 'parallel', task: REVIEW_TASK }), env),
  ]);
  return runs.map(({ id }) => id);
}
