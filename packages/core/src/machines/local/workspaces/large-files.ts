import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Environment } from '../../../contract/index.ts';
import { gitIn } from '../../../git/checkout.ts';
import { fileAt, filesAt } from '../../../git/disk.ts';
import type { Workspace } from '../../../system/workspace.ts';

const LFS_OBJECT = /^lfs\/objects\/\w\w\/\w\w\/[0-9a-f]{64}$/;

/** Puts the files that the agent has given to Git LFS in the user's store, where its commits and its patch find them. */
export async function keepLargeFiles(workspace: Workspace, env: Environment): Promise<void> {
  const { gitDir, project } = workspace;
  for (const path of await filesAt(gitDir, 'lfs')) {
    if (!LFS_OBJECT.test(path) || !fileAt(gitDir, path)?.isFile() || existsSync(join(project.commonDir, path)))
      continue;
    await using file = await open(join(gitDir, path));
    const content = () => file.createReadStream({ start: 0, autoClose: false });
    // Only a file that is named by its hash is one whose content the agent had.
    const hash = createHash('sha256');
    await pipeline(content(), hash);
    if (hash.digest('hex') === basename(path)) await gitIn(workspace, env, ['lfs', 'clean'], { input: content() });
  }
}
