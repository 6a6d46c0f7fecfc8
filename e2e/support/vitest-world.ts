import { onTestFinished } from 'vitest';
import { createWorld } from './world.ts';

/** A world that lasts as long as the current test. */
export async function testWorld(options?) {
  const world = await createWorld(options);
  onTestFinished(() => world.dispose());
  return world;
}
