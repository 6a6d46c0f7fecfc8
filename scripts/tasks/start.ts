import { appLaunch } from '../../apps/desktop/src/launch.ts';
import { ensureElectron } from '../setup/electron.ts';
import { build, installWorkspace } from '../setup/packages.ts';
import { giveUp, handOver } from '../setup/programs.js';
import { ensureSystemPackages, HOST_NEEDS, WINDOW_NEEDS } from '../setup/system.ts';
import { beforeNpm } from '../setup/user-environment.ts';

ensureSystemPackages({ ...HOST_NEEDS, ...WINDOW_NEEDS });
installWorkspace();
ensureElectron();
build();

if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  giveUp('Built, but there is no display to open the window on. The command line works: node_modules/.bin/zsw');
}
const { file, args } = appLaunch();
// An editor's terminal may have this set, which would turn the app into plain Node.
const env = { ...beforeNpm(process.env), ELECTRON_RUN_AS_NODE: undefined };
handOver([file, ...args], { cwd: process.env.INIT_CWD, env });
