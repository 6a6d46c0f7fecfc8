import { execFileSync } from 'node:child_process';
import { watch } from '@zsw/core/contract';
import { testWorld } from './vitest-world.ts';

/** Shorthands for driving agents over one client. */
export function driver(client, cwd) {
  const wait = async (id) => (await client.call('runs.wait', { ids: [id] }))[0];
  const start = async (task, options?) => (await client.call('agents.start', { task, cwd, ...options })).id;

  /** Settles with what `find` first gives for a topic's event. */
  const watchUntil = (topic, find) =>
    new Promise((resolve, reject) => {
      const watching = watch(client, topic, (event) => {
        const found = find(event.snapshot ?? event.changes);
        if (!found) return;
        watching.stop();
        resolve(found);
      });
      watching.started.catch(reject);
    });

  return {
    client,
    call: client.call,
    start,
    wait,
    run: async (task, options?) => wait(await start(task, options)),
    message: async (id, text) => (await client.call('agents.message', { id, text })).delivery,
    transcript: async (id) => (await client.call('transcript.read', { id })).items,
    recordWhere: (id, test) => watchUntil({ name: 'run', id }, ({ runs }) => runs.find(test)),

    /** Settles with the match, once the agent's terminal has shown `pattern`. */
    terminalShows(id, pattern) {
      let text = '';
      return watchUntil({ name: 'terminal', id }, (more) => {
        text += more;
        return text.match(pattern);
      });
    },
  };
}

export async function withDriver(world) {
  const reconnect = async (env?) => driver(await world.connect(env), world.repo);
  return { ...world, ...(await reconnect()), reconnect };
}

/** A world with a host running, and a driver on it. */
export const hostedWorld = async (options?) => withDriver(await testWorld(options));

export const userTexts = ({ messages }) => messages.filter(({ role }) => role === 'user').map(({ text }) => text);

/** Every process that has not ended, as `{ pid, parent, command }`. */
export function processes() {
  const table = execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

/** A command that sleeps, and a way to find it that works across process namespaces. */
export function sleeper() {
  const command = `sleep 600.${Math.floor(Math.random() * 1e9)}`;
  const running = () => processes().filter((each) => each.command === command);
  return { command, count: () => running().length, end: () => process.kill(running()[0].pid) };
}
