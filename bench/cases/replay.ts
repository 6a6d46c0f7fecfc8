import assert from 'node:assert/strict';
import { HttpFailure, type ModelRequest, type Part } from '@zsw/scripted-model';
import { type Case, figure, timed } from '../support/case.ts';
import { checkAnswers, READING_FILES, READING_SCRIPT, readingModel, readingTasks } from '../support/reading.ts';
import { warmHost } from '../support/warm-host.ts';

/** A finished run has nothing to resume, so one more agent fails at first. The time includes its second try. */
export const replay: Case = async ({ scaled, compare, target }) => {
  const finished = scaled(1000);
  let isRefusing = true;
  function model(request: ModelRequest): Part[] {
    const isLast = request.messages.some(({ text }) => text.includes(`Task ${finished}:`));
    if (isLast && isRefusing) throw new HttpFailure(400);
    return readingModel(request);
  }
  await using host = await warmHost({ files: READING_FILES, script: model });
  const args = { tasks: readingTasks(host.repo, finished + 1) };

  async function resume(): Promise<number> {
    isRefusing = true;
    const { id } = (await host.runWorkflow(READING_SCRIPT, { args, limits: { maxAgents: finished + 1 } })).run;
    isRefusing = false;
    host.model.requests.length = 0;
    const { ms, value } = await timed(() => host.client.call('workflows.resume', { id }).then(() => host.wait(id)));
    checkAnswers(value.structured, finished + 1);
    assert.equal(host.model.requests.length, 2, 'Only the failed agent may call the model: to read, and to answer.');
    return ms;
  }

  const { zsw } = await compare(`Resuming past ${finished} finished calls`, { zsw: resume });
  target(`the replay takes ${figure(zsw)} ms; the target is under 1,000`, zsw < 1000);
};
