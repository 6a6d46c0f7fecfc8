import { mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ScriptedModel } from '@zsw/scripted-model';
import type { Environment } from '../../contract/index.ts';
import { replaceFile } from '../../system/files.ts';
import type { DataPaths } from '../../system/paths.ts';

const PROVIDER = 'sample';
const MODEL = 'scripted';
export const SAMPLE_MODEL = `${PROVIDER}/${MODEL}`;

/** A project whose runs use the real engine on a scripted model, for a user who has no model yet. */
export class Sample {
  readonly project: string;
  readonly #piDir: string;
  #model: Promise<ScriptedModel> | null = null;

  constructor({ sample }: DataPaths) {
    mkdirSync(dirname(sample), { recursive: true });
    this.project = join(realpathSync.native(dirname(sample)), basename(sample));
    this.#piDir = join(dirname(this.project), 'pi');
  }

  /** In the sample, pi gets a configuration of its own and none of the user's keys, so nothing there can cost money. */
  async engineEnv(project: string, env: Environment): Promise<Environment> {
    if (project !== this.project) return env;
    this.#model ??= this.#startModel();
    await this.#model;
    const basics = Object.entries(env).filter(([name]) => ['HOME', 'PATH', 'LANG', 'SystemRoot'].includes(name));
    return { ...Object.fromEntries(basics), PI_CODING_AGENT_DIR: this.#piDir, PI_OFFLINE: '1' };
  }

  async close(): Promise<void> {
    await (await this.#model)?.close();
  }

  async #startModel(): Promise<ScriptedModel> {
    const [{ startScriptedModel }, { sampleScript }] = await Promise.all([
      import('@zsw/scripted-model'),
      import('./script.ts'),
    ]);
    const model = await startScriptedModel(sampleScript);
    const provider = {
      baseUrl: `${model.url}/v1`,
      api: 'openai-completions',
      apiKey: 'none',
      models: [{ id: MODEL, name: 'Scripted model' }],
    };
    mkdirSync(this.#piDir, { recursive: true });
    replaceFile(join(this.#piDir, 'models.json'), JSON.stringify({ providers: { [PROVIDER]: provider } }));
    return model;
  }
}
