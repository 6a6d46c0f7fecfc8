import type { Guards, Trust } from '../access/index.ts';
import type { Patches } from '../patches/index.ts';
import type { Store } from '../store/index.ts';

export interface PreviewDependencies {
  store: Store;
  trust: Trust;
  guards: Guards;
  patches: Patches;
}
