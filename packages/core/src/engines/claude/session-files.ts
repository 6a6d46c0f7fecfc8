import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../contract/index.ts';
import { namesIn } from '../../system/folders.ts';
import { expand } from '../../system/home.ts';

const SESSION_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Claude Code has no call for this. The places are those of https://code.claude.com/docs/en/claude-directory. */
export async function deleteSessionFiles(session: string, env: Environment): Promise<void> {
  if (!SESSION_ID.test(session)) return;
  const home = expand(env.CLAUDE_CONFIG_DIR || '~/.claude', env);
  const projects = namesIn(join(home, 'projects')).map((name) => join('projects', name));
  const places = [...projects, 'file-history', 'session-env', 'tasks', 'debug'].flatMap((folder) =>
    namesIn(join(home, folder))
      .filter((name) => name.startsWith(session))
      .map((name) => join(home, folder, name)),
  );
  await Promise.all(places.map((place) => rm(place, { recursive: true, force: true })));
}
