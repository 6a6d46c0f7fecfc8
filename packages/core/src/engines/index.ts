import { ZswError } from '../contract/index.ts';
import type { Engine } from './engine.ts';
import { PiEngine } from './pi/index.ts';

/** The engines that this host can run. None starts a process before it is used. */
export class Engines {
  readonly #all: Engine[] = [new PiEngine()];

  get(id: string): Engine {
    const engine = this.#all.find((each) => each.id === id.toLowerCase());
    if (engine) return engine;
    const ids = this.#all.map((each) => each.id).join(', ');
    throw new ZswError('engine_not_found', `There is no engine named "${id}".`, `Choose one of: ${ids}.`);
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((engine) => engine.close()));
  }
}
