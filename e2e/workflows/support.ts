import { join } from 'node:path';
import { hostedWorld } from '../support/runs.ts';
import { sharedHost } from '../support/shared-host.ts';

export const scriptOf = (body, name = 'test') =>
  `export const meta = { name: '${name}', description: 'A test' }\n${body}`;

/** Shorthands for driving workflows over one client. */
export function workflowDriver({ home, repo }, { call, wait, transcript }) {
  let scripts = 0;

  /** Starts a script with this body, kept outside the repository. Its first line is line 2 of the file. */
  async function launch(body, options?) {
    const name = `script-${++scripts}.js`;
    home.write({ [name]: scriptOf(body) });
    return (await call('workflows.start', { workflow: join(home.path, name), cwd: repo, ...options })).id;
  }

  return {
    launch,
    runScript: async (body, options?) => wait(await launch(body, options)),
    resume: async (id, limits?) => wait((await call('workflows.resume', { id, limits })).id),
    agentsOf: async (id) => (await call('runs.list', { parentId: id, limit: 10_000 })).runs.reverse(),
    logOf: async (id) => (await transcript(id)).map(({ text }) => text),
  };
}

const withWorkflows = (world) => ({ ...world, ...workflowDriver(world, world) });

/** A world with a host of its own. */
export const workflowWorld = async (options?) => withWorkflows(await hostedWorld(options));

/** Gives a maker of worlds that take turns on one host, for the tests of one file. */
export function sharedWorkflowWorlds() {
  const shared = sharedHost();
  return async (options?) => withWorkflows(await shared.hostedWorld(options));
}

/** The task that a model call belongs to. */
export const taskOf = ({ messages }) => messages.find(({ role }) => role === 'user').text;
