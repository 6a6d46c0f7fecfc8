// A script that waits for its own server to come up would be answered by the user's, and pass on their code.
import { readdirSync, readlinkSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { invocationOf, listenersAmong } from '../../../../system/listening.ts';
import { entryAt, isWithin } from '../../../../system/real-path.ts';

/** Databases and tunnels, which are often started from a project's folder and run none of its code. */
const SERVICE =
  /^(postgres|postmaster|(redis|valkey)-server|mysqld|mariadbd|mongod|memcached|minio|mailpit|etcd|clickhouse|ssh|socat|kubectl|docker|rootlessport|pasta|cloud-sql-proxy)\b/;

function worksIn(pid: string, checkouts: string[]): boolean {
  try {
    const folder = readlinkSync(`/proc/${pid}/cwd`);
    return checkouts.some((checkout) => isWithin(folder, checkout));
  } catch {
    // It has ended, or is another user's.
    return false;
  }
}

/** The ports of servers that were started in these checkouts. With `onlyIfSure`, only of those that name a file there. */
export async function portsServedFrom(checkouts: string[], onlyIfSure: boolean): Promise<number[]> {
  if (checkouts.length === 0) return [];
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && worksIn(name, checkouts));
  const ports = (await listenersAmong(pids.map(Number))).map(async ({ pid, port }) => {
    const { args, folder } = await invocationOf(pid);
    const namesFile = (arg: string): boolean => {
      const path = resolve(folder, arg);
      return checkouts.some((checkout) => isWithin(path, checkout)) && !!entryAt(path) && path !== folder;
    };
    return !SERVICE.test(basename(args[0] ?? '')) && (!onlyIfSure || args.some(namesFile)) ? [port] : [];
  });
  return (await Promise.all(ports)).flat();
}
