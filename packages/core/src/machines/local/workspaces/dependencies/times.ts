import { lstatSync, lutimesSync } from 'node:fs';
import type { Environment } from '../../../../contract/index.ts';
import { type Checkout, gitIn } from '../../../../git/checkout.ts';
import { those } from '../../../../git/paced.ts';
import { type GitPath, onDisk } from '../../../../git/paths.ts';

/**
 * Makes every tracked file newer than the build output. Cargo, Maven, make and tsc skip a source that is older, and
 * the output was made from the user's files, which may not be these. Some of them compare whole seconds.
 */
export async function outdateOutput(
  checkout: Checkout,
  tracked: Iterable<GitPath>,
  outputMs: number,
  env: Environment,
): Promise<void> {
  const second = Math.floor(outputMs / 1000) + 1;
  const touched = await those(tracked, (path) => {
    const place = onDisk(checkout.root, path);
    const stats = lstatSync(place, { throwIfNoEntry: false });
    if (!stats || stats.mtimeMs >= second * 1000) return false;
    lutimesSync(place, second, second);
    return true;
  });
  // Or git would read them all again at each capture. It exits with 1 if a file differs from the index.
  if (touched.length > 0) await gitIn(checkout, env, ['update-index', '-q', '--refresh'], { exitCodes: [0, 1] });
}
