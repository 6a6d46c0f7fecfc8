import { existsSync, globSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../../contract/index.ts';
import { isWithin, realPath } from '../../../../system/real-path.ts';
import { type Cache, cachesOf, movedCacheVariables, seedMovedCaches } from '../caches.ts';
import type { SandboxOptions } from '../sandbox.ts';
import type { OverlayMount } from './namespaces.ts';

const taken = new Set<string>();

/** Layers that take a run's writes to the user's caches. Two overlays cannot share one, so each set serves one run. */
export class CacheLayers {
  readonly mounts: OverlayMount[];
  readonly #options: SandboxOptions;
  readonly #caches: Cache[];
  readonly #folder: string;

  /** The first set that is free is taken, so that a run finds what the one before it downloaded. */
  constructor(options: SandboxOptions) {
    let slot = 0;
    while (taken.has(`${options.cacheFolder}.${slot}`)) slot++;
    this.#options = options;
    this.#folder = `${options.cacheFolder}.${slot}`;
    this.#caches = cachesOf(options.env, options.project);
    const present = this.#caches.filter(({ folder }) => existsSync(folder));
    const isOutermost = (cache: Cache, at: number) =>
      !present.slice(0, at).some(({ folder }) => isWithin(cache.folder, folder));
    this.mounts = present.filter(isOutermost).map(({ name, folder }) => {
      const [upper, work] = [join(this.#folder, name), join(this.#folder, `${name}.work`)];
      for (const path of [upper, work]) mkdirSync(path, { recursive: true });
      return { lower: folder, upper, work };
    });
    this.#forgetInstalledBuilds();
    taken.add(this.#folder);
  }

  /** What a command needs, given the folders that overlays do show. The other caches are moved. */
  preparationFor(command: string, shown: string[]): { variables: Environment; seeding: string } {
    const { cacheFolder, project } = this.#options;
    const moved = this.#caches.filter((cache) => !shown.some((folder) => isWithin(cache.folder, folder)));
    const named = this.#caches
      .filter(({ mustBeNamed }) => mustBeNamed)
      .map(({ variables, folder }) => variables(folder));
    return {
      variables: Object.assign({}, ...named, movedCacheVariables(moved, cacheFolder)),
      seeding: seedMovedCaches(moved, cacheFolder, project, command),
    };
  }

  /** Call once the overlays are gone. */
  release(): void {
    taken.delete(this.#folder);
  }

  /** `mvn install` puts a run's own code in the cache, where the next run's build would take it for a sibling module. */
  #forgetInstalledBuilds(): void {
    for (const found of globSync('maven/repository/**/maven-metadata-local.xml', { cwd: this.#folder })) {
      const artifact = join(this.#folder, found, '..');
      if (realPath(artifact) === artifact) rmSync(artifact, { recursive: true, force: true });
    }
  }
}
