import { displayPath } from '../../git/paths.ts';
import type { Surroundings } from '../../store/ledger.ts';
import type { Side, UnfilteredFiles } from '../unfiltered.ts';
import type { Batch } from './batch.ts';
import { replacementsFor } from './on-disk.ts';
import type { Writer } from './writer.ts';

/** Takes a checkout from one tree to another. */
export class TreeWriter {
  readonly #unfiltered: UnfilteredFiles;
  readonly #writer: Writer;

  constructor(unfiltered: UnfilteredFiles, writer: Writer) {
    this.#unfiltered = unfiltered;
    this.#writer = writer;
  }

  /** Gives the files that it changed. `record` runs in the transaction that makes the write final. */
  async write(
    { repository, checkout, ids }: Pick<Batch, 'repository' | 'checkout'> & { ids: string[] },
    { side, ...trees }: { from: string; to: string; side: Side },
    surroundings: Surroundings[],
    record: () => void,
  ): Promise<string[]> {
    const permissions = new Map(surroundings.flatMap(({ permissions }) => permissions));
    const replacements = await replacementsFor(repository, checkout, trees, permissions, (changes) =>
      this.#unfiltered.read(ids, side, changes),
    );
    const keptFolders = surroundings.flatMap(({ folders }) => folders);
    await this.#writer.write({ root: checkout.root, replacements, keptFolders }, record);
    return replacements.map(({ path }) => displayPath(path));
  }
}
