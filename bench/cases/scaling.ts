import { type Case, type Contender, figure } from '../support/case.ts';
import { checkAnswers, READING_FILES, READING_SCRIPT, readingModel, readingTasks } from '../support/reading.ts';
import { warmHost } from '../support/warm-host.ts';

export const scaling: Case = async ({ scaled, compare, target }) => {
  await using host = await warmHost({ files: READING_FILES, script: readingModel });

  const perAgent =
    (agents: number): Contender =>
    async () => {
      const args = { tasks: readingTasks(host.repo, agents) };
      const { ms, run } = await host.runWorkflow(READING_SCRIPT, { args, limits: { maxAgents: agents } });
      checkAnswers(run.structured, agents);
      host.model.requests.length = 0;
      return ms / agents;
    };

  const [few, many] = [scaled(1000), scaled(10_000)];
  // Otherwise the smaller run would pay for compiling the code, which would flatter the larger.
  await perAgent(few)();
  const contenders = { [`${few} agents`]: perAgent(few), [`${many} agents`]: perAgent(many) };
  const [small = 0, large = 0] = Object.values(await compare('Time for each agent of one run', contenders));
  target(
    `an agent costs ${figure(large / small)}× as much in the larger run; the target is 1.3×`,
    large / small <= 1.3,
  );
};
