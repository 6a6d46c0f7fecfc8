import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

export const hasVirtualDisplays = () => spawnSync('sh', ['-c', 'command -v xvfb-run']).status === 0;

/** Gives this process a display that no other worker has, and returns what ends it. It also ends with the process. */
export async function moveToOwnDisplay(worker) {
  // Two that looked for a free number from the same one at the same moment would both take it.
  const number = ['-n', String(200 + worker * 50), '-a'];
  const hold = ['sh', '-c', 'printf "%s\\n%s" "$DISPLAY" "$XAUTHORITY"; read _'];
  const server = spawn('xvfb-run', [...number, '-s', '-screen 0 1600x1000x24', ...hold]);
  const exited = once(server, 'exit');
  const [shown] = await Promise.race([once(server.stdout, 'data'), exited]);
  if (!Buffer.isBuffer(shown)) throw new Error(`xvfb-run failed: ${server.stderr.read()}`);
  [process.env.DISPLAY, process.env.XAUTHORITY] = String(shown).split('\n');
  return () => {
    server.stdin.end();
    return exited;
  };
}
