import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HttpFailure } from '@zsw/scripted-model';
import { sharedWorkflowWorlds, taskOf } from '../workflows/support.ts';

export const FAILS = Symbol('fails');
export const answer = (input) => ({ tool: 'structured_output', input });
export const shell = (command) => ({ tool: 'bash', input: { command } });
export const write = (path, content) => ({ tool: 'write', input: { path, content } });

/**
 * A world whose model does what `play(prompt)` gives for each agent: a text, a tool call, `FAILS`, or a list of these,
 * one for each reply. After a last tool call, the agent answers with that tool's output.
 */
async function builtInWorld(sharedWorld, play) {
  const prompts = [];
  const plays = new Map();
  const world = await sharedWorld({
    script(request) {
      const prompt = taskOf(request);
      const step = request.messages.filter(({ role }) => role === 'assistant').length;
      if (step === 0) {
        prompts.push(prompt);
        plays.set(prompt, [play(prompt)].flat());
      }
      const reply = plays.get(prompt)[step] ?? request.messages.at(-1).text;
      if (reply === FAILS) throw new HttpFailure(400);
      return [typeof reply === 'string' ? { text: reply } : reply];
    },
  });

  async function runWorkflow(workflow, args, options?) {
    const { id } = await world.call('workflows.start', { cwd: world.repo, workflow, args, ...options });
    return { ...(await world.wait(id)), children: await world.agentsOf(id) };
  }

  return { ...world, prompts, runWorkflow, read: (path) => readFileSync(join(world.repo, path), 'utf8') };
}

/** Gives a maker of such worlds, which take turns on one host, for the tests of one file. */
export function builtInWorlds() {
  const sharedWorld = sharedWorkflowWorlds();
  return (play) => builtInWorld(sharedWorld, play);
}

export const sectionsOf = ({ structured }) =>
  Object.fromEntries(structured.sections.map(({ title, body }) => [title, body]));
