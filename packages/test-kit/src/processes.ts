import { spawnSync } from 'node:child_process';

/** A zombie has ended, though it stays listed where nothing reaps orphans, as in a container. */
export const isAlive = (pid) =>
  /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString());
