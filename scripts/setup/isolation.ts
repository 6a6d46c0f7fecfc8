import { type Command, isOnPath, outputOf } from './programs.js';

const LOOPBACK_UP = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** An ordinary user needs a user namespace too, and gives up its powers, which bubblewrap refuses to inherit. */
const NAMESPACE: Command =
  process.getuid?.() === 0
    ? ['unshare', '--net', ...LOOPBACK_UP]
    : ['unshare', '--net', '--map-current-user', '--keep-caps', ...LOOPBACK_UP, 'setpriv', '--inh-caps=-all'];

/** The command with no network but loopback, where the system allows that. */
export function withoutNetwork(command: Command): Command {
  return outputOf([...NAMESPACE, 'true']) === null ? command : [...NAMESPACE, ...command];
}

/** The command on a display of its own, where there is Xvfb, so that its windows leave the user's alone. */
export function onVirtualDisplay(command: Command): Command {
  return isOnPath('xvfb-run') ? ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24', ...command] : command;
}
