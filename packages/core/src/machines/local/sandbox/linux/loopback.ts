// A sandbox has its own loopback, where nothing of the user's listens. To listen there on their ports would keep a run
// from using them. So a connection to such a port is diverted: to the run's own server if it has one, else the gateway.
import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shellWord } from '../../../../system/command-line.ts';
import type { LinuxPrograms } from '../programs.ts';
import { PROXY_PORT, RELAY_PORT } from '../sandbox.ts';

const DIVERTED_PORT = 29763;
/** Marks a connection that is not to be diverted, in a way that no server looks at. */
const UNDIVERTED_TTL = 77;
/** socat would end a connection half a second after one side has finished writing. */
const PATIENT = '-t 86400';

/** Loopback and "any", in IPv4, IPv6 and IPv4 within IPv6, as the kernel prints them. */
const LOCAL_ADDRESS = '0+|0100007F|0{24}01000000|0{16}FFFF00000100007F';
const LISTENING = new RegExp(`^ *\\d+: (?:${LOCAL_ADDRESS}):(\\w{4}) \\w+:0000 0A `, 'gm');

/** The ports that programs on the user's machine answer on at localhost. */
export async function servicePorts(): Promise<number[]> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'latin1').catch(() => '')),
  );
  const ports = Array.from(tables.join('').matchAll(LISTENING), ([, port = '']) => Number.parseInt(port, 16));
  return [...new Set(ports).difference(new Set([PROXY_PORT, RELAY_PORT, DIVERTED_PORT]))].sort();
}

/** A line for the shell. Each port gets an address of its own, which tells the listener where the connection was going. */
export function divertPorts(nft: string, ports: number[]): string {
  const targets = ports.map((port) => `${port} : 127.77.${port >> 8}.${port & 255} . ${DIVERTED_PORT}`);
  const rule = `add rule ip zsw out ip ttl != ${UNDIVERTED_TTL} ip daddr 127.0.0.1 dnat to tcp dport map { ${targets} }`;
  const chain = 'add chain ip zsw out { type nat hook output priority -100; }';
  const commands = ['add table ip zsw', 'flush table ip zsw', ...(ports.length > 0 ? [chain, rule] : [])];
  return `${shellWord(nft)} ${shellWord(commands.join('; '))}`;
}

/** Shell code that joins its input and output, which are sockets, to an address. */
const joinTo = (socat: string, address: string): string =>
  `${shellWord(socat)} ${PATIENT} -,shut-down "${address},nodelay"`;

/** The same for a server of the run's own, which may listen on either protocol. */
export const connectCommand = (socat: string, port: number | '$port'): string =>
  `${joinTo(socat, `TCP4:127.0.0.1:${port},ip-ttl=${UNDIVERTED_TTL}`)} || ${joinTo(socat, `TCP6:[::1]:${port}`)}`;

/** Serves one diverted connection, which socat gives it as standard input and output. */
const divertedScript = (socat: string): string => `
IFS=. read -r _ _ high low <<<"$SOCAT_SOCKADDR"
port=$((10#$high * 256 + 10#$low))
printf -v own ' (${LOCAL_ADDRESS}):%04X [0:]+ 0A ' $port
if [[ $(cat /proc/net/tcp /proc/net/tcp6) =~ $own ]]; then ${connectCommand(socat, '$port')}
else ${joinTo(socat, `PROXY:127.0.0.1:localhost:$port,proxyport=${PROXY_PORT}`)}; fi
`;

/** The shell commands, to start in `folder`, that are the sandbox's ways out. */
export function listenersFor(folder: string, shell: string, { socat, nft }: LinuxPrograms): string[] {
  const listen = (port: number, address: string, to: string): string =>
    `${shellWord(socat)} ${PATIENT} TCP4-LISTEN:${port},bind=${address},fork,backlog=256,nodelay ${to}`;
  writeFileSync(join(folder, 'diverted'), divertedScript(socat));
  return [
    listen(PROXY_PORT, '127.0.0.1', 'UNIX-CONNECT:proxy'),
    listen(RELAY_PORT, '127.0.0.1', 'UNIX-CONNECT:host'),
    ...(nft ? [listen(DIVERTED_PORT, '0.0.0.0', shellWord(`EXEC:${shell} --norc -p diverted,nofork`))] : []),
  ];
}
