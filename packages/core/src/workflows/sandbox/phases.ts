import type { ApplyResult, PhaseState } from '../../contract/index.ts';
import type { Phase, Template } from '../../library/index.ts';
import type { PackageTools } from './package-api.ts';

/**
 * Runs each phase of a manifest as soon as those that it needs are done. After a failure, the phases that do not need
 * the failed one still run. `account` tells what happened, for drawing lessons.
 *
 * This function's source is evaluated inside the sandbox, so it can use nothing else in this file.
 */
export async function runPhases(
  tools: PackageTools,
  phases: Phase[],
  shared: string[],
): Promise<{ result: unknown; account: string }> {
  const { input, maxFanOut, emit, call, must, hooks, lookUp, textOf, programStep, withContext } = tools;
  const answers: Record<string, unknown> = Object.create(null);
  /** What each phase's afterPhase hooks printed. */
  const remarks = new Map<string, string[]>();
  const setbacks: string[] = [];

  const enter = ({ name }: Phase, state: PhaseState): void => emit({ type: 'state', phase: name, state });
  const scopeOf = (item?: unknown): object => ({ phases: answers, item });
  const giveUp = (message: string): Error => Object.assign(new Error(message), { result: null });
  const fill = (template: Template, item?: unknown): string =>
    template.map((part) => (typeof part === 'string' ? part : textOf(lookUp(part, scopeOf(item))))).join('');
  const mentions = (template: Template, name: string): boolean =>
    template.some((part) => typeof part !== 'string' && part.join('.') === name);
  const inFull = (answer: unknown): string =>
    Array.isArray(answer) && answer.every((each) => typeof each === 'string') ? answer.join('\n\n') : textOf(answer);

  /** Lets every branch end before it throws, so that no finished work is cut off. */
  async function all<Value>(branches: Promise<Value>[]): Promise<Value[]> {
    await Promise.allSettled(branches);
    return Promise.all(branches);
  }

  /** What the prompt does not place itself comes after it. */
  function promptOf({ prompt, needs, forEach }: Phase, context: string[], item?: unknown): string {
    const unplaced = (name: string): boolean => !mentions(prompt, name);
    const namesItem = prompt.some((part) => typeof part !== 'string' && part[0] === 'item');
    const sections = [
      fill(prompt, item),
      input.task && unplaced('run.task') && unplaced('inputs.task') && `## Task\n\n${input.task}`,
      forEach && item !== undefined && !namesItem && `## Item\n\n${textOf(item)}`,
      ...needs.map((need) => unplaced(`phases.${need}`) && `## From the phase "${need}"\n\n${inFull(answers[need])}`),
    ];
    return withContext(sections.filter(Boolean).join('\n\n'), context);
  }

  /** Null if the user skipped the agent. */
  async function ask(phase: Phase, prompt: string, label: string): Promise<unknown> {
    const { name, agent: agentType, schema, model, engine, effort, access, timeoutMs } = phase;
    const options = { agentType, schema, model, engine, effort, access, timeoutMs };
    const { value = null, failure, agent } = await call({ type: 'agent', prompt, options }, { label, phase: name });
    if (failure) throw giveUp(`The phase "${name}" failed.`);
    // An agent file may ask for a worktree, and the check and later phases must see that work.
    const merge = agent?.patch && value !== null && ((await must({ type: 'apply', ids: [agent.id] })) as ApplyResult);
    if (merge && merge.rejected.length > 0)
      throw giveUp(`The patch of ${agent.id} in "${name}" does not fit the files.`);
    return value;
  }

  /** Runs the check until it passes, with `mend` in between. */
  async function pass(
    phase: Phase,
    mend: (failure: string, round: number) => Promise<void>,
    item?: unknown,
    index?: number,
  ) {
    const { name, check, retries, timeoutMs } = phase;
    for (let round = 1; check; round++) {
      enter(phase, 'checking');
      const evidence = `${[name, index, 'check', round].filter(Boolean).join('-')}.log`;
      const step = { type: 'check', phase: name, timeoutMs, evidence, isLast: round > retries };
      const output = await must({ ...step, ...programStep(check, scopeOf(item)) });
      if (!output) return;
      enter(phase, 'working');
      setbacks.push(`## A failed check in "${name}"\n\n${output}`);
      await mend(`## The check failed\n\n${output}\nMend the cause, and leave the check as it is.`, round);
    }
  }

  async function keep({ name, output }: Phase, answer: unknown): Promise<void> {
    answers[name] = answer;
    if (!output) return;
    const text =
      /\.json$/i.test(output) && typeof answer !== 'string' ? JSON.stringify(answer, null, 2) : inFull(answer);
    await must({ type: 'artifact', name: output, text: `${text.trimEnd()}\n` });
  }

  /** One agent, and then one for each failure of the check, whose answer replaces the last. */
  async function answerAndPass(phase: Phase, context: string[], label: string, item?: unknown, index?: number) {
    const prompt = promptOf(phase, context, item);
    let answer: unknown;
    const take = async (text: string, name: string): Promise<void> => {
      answer = (await ask(phase, text, name)) ?? answer ?? null;
      if (!phase.forEach) await keep(phase, answer);
    };
    await take(prompt, label);
    const again = (failure: string): string =>
      `${prompt}\n\n## The answer so far\n\n${textOf(answer)}\n\n${failure} Then give the whole answer again.`;
    if (answer !== null || !phase.forEach) {
      await pass(phase, (failure, round) => take(again(failure), `${label}, retry ${round}`), item, index);
    }
    return answer;
  }

  async function fanOut(phase: Phase, list: NonNullable<Phase['forEach']>, context: string[]): Promise<void> {
    const { name, check } = phase;
    const items = 'items' in list ? list.items : (lookUp(list.from, scopeOf()) ?? (list.from[0] === 'inputs' && []));
    if (!Array.isArray(items))
      throw giveUp(`The forEach of "${name}" is not a list: ${textOf(items || null).slice(0, 200)}`);
    if (items.length > maxFanOut) throw giveUp(`The forEach of "${name}" has over ${maxFanOut} items.`);
    const checksEach = check?.values.some(([root]) => root === 'item');
    const each = checksEach ? phase : { ...phase, check: null };
    const labelOf = (item: unknown, index: number): string =>
      typeof item === 'string' ? item : `${name} ${index + 1}`;
    const values = await all(items.map((item, at) => answerAndPass(each, context, labelOf(item, at), item, at + 1)));
    await keep(
      phase,
      values.filter((value) => value !== null),
    );
    if (checksEach) return;
    const whole = promptOf({ ...phase, forEach: null }, context, 'each of the items');
    const done = `${whole}\n\n## Other agents have done this for these items\n\n${textOf(items)}`;
    await pass(phase, async (failure, round) => {
      await ask({ ...phase, schema: undefined }, `${done}\n\n${failure}`, `${name}, retry ${round}`);
    });
  }

  async function runPhase(phase: Phase): Promise<void> {
    const { name, needs, forEach, approve, output } = phase;
    enter(phase, 'working');
    const context = [
      ...shared,
      ...needs.flatMap((need) => remarks.get(need) ?? []),
      ...(await hooks('beforePhase', name)),
    ];
    await (forEach ? fanOut(phase, forEach, context) : answerAndPass(phase, context, name));
    remarks.set(name, await hooks('afterPhase', name));
    if (approve) {
      enter(phase, 'sign-off');
      const where = output ? `\n${input.package?.runFolder}/artifacts/${output}` : '';
      await must({ type: 'approval', phase: name, text: fill(approve) + where });
    }
    enter(phase, 'done');
  }

  const running = new Map<string, Promise<void>>();
  for (const phase of phases) {
    const start = (): Promise<void> =>
      runPhase(phase).catch((error) => {
        enter(phase, 'failed');
        throw error;
      });
    running.set(phase.name, Promise.all(phase.needs.map((need) => running.get(need))).then(start));
  }
  const failure = await all([...running.values()]).then(
    () => null,
    (error: Error) => error,
  );

  const answered = phases.filter(({ name }) => name in answers);
  const sections = answered.map(({ name }) => ({ title: name, body: inFull(answers[name]) }));
  const account = [...sections.map(({ title, body }) => `## ${title}\n\n${body}`), ...setbacks].join('\n\n');
  const result = { final: failure ? '' : sections.pop()?.body, sections, outputs: answers };
  if (failure) throw Object.assign(failure, { result });
  return { result, account };
}
