import type { Environment } from '../../contract/index.ts';
import { AcpAgent, type OpenSession } from '../acp/agent.ts';
import { EngineProcess } from '../shared/processes/engine-process.ts';
import { type Launcher, launchOnPipes } from '../shared/processes/launchers.ts';
import { withDirectLoopback } from '../shared/processes/loopback.ts';
import { PluginLink } from './plugin-link.ts';
import { UNATTENDED_VARIABLE } from './protocol.ts';

/** OpenCode takes about a second to open a directory, and then holds 75 MB and that project's settings. */
const IDLE_DIRECTORY_MS = 15_000;
const NOWHERE = '/';
/** Its server is for its own use, whatever address the user's settings name for `opencode serve`. */
const ARGS = ['acp', '--hostname', '127.0.0.1', '--port', '0'];
/** Nobody is there to answer a question, and a turn would end without waiting for a subagent in the background. */
const UNATTENDED = {
  [UNATTENDED_VARIABLE]: '1',
  OPENCODE_ENABLE_QUESTION_TOOL: '0',
  OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: '0',
};

interface Directory {
  users: number;
  timer?: NodeJS.Timeout;
  /** The latest of the calls that dispose of it and open it again, each of which waits for the one before. */
  changed?: Promise<unknown>;
}

/** One `opencode acp` process for many sessions, with zsw's plugin in it. */
export class OpenCodeServer extends EngineProcess {
  readonly agent = new AcpAgent(this);
  readonly link: PluginLink;
  readonly #directories = new Map<string, Directory>();
  #models: Promise<OpenSession['models']> | undefined;

  constructor(env: Environment, file: string) {
    const link = new PluginLink();
    const launch: Launcher = async (marked, onOutput) => {
      const linked = await link.environment({ ...withDirectLoopback(marked), ...UNATTENDED });
      return launchOnPipes({ file, args: ARGS }, NOWHERE)(linked, onOutput);
    };
    super(launch, env);
    this.link = link;
    void this.gone.then(() => link.close());
  }

  /** OpenCode lists its models only to a session, which is deleted again. */
  models(): Promise<OpenSession['models']> {
    this.#models ??= (async () => {
      const { id, models } = await this.agent.open({ cwd: NOWHERE });
      await this.link.plugin.deleteSession(NOWHERE, id);
      return models;
    })();
    this.#models.catch(() => (this.#models = undefined));
    return this.#models;
  }

  /** Any open directory can delete any session, whose own may be gone. */
  async deleteSession(id: string): Promise<void> {
    await this.models();
    await this.link.plugin.deleteSession(NOWHERE, id);
  }

  async inDirectory<Result>(cwd: string, work: () => Promise<Result>): Promise<Result> {
    const directory = this.#directories.get(cwd) ?? { users: 0 };
    this.#directories.set(cwd, directory);
    clearTimeout(directory.timer);
    directory.users++;
    const change = (call: 'dispose' | 'reopen') => {
      directory.changed = Promise.resolve(directory.changed)
        .then(() => this.link.plugin[call](cwd))
        .catch(() => {});
      return directory.changed;
    };
    try {
      if (directory.changed) await change('reopen');
      return await work();
    } finally {
      if (--directory.users === 0) directory.timer = setTimeout(() => change('dispose'), IDLE_DIRECTORY_MS).unref();
    }
  }

  override async close(): Promise<void> {
    await super.close();
    await this.link.close();
  }
}
