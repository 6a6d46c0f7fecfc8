// npm run screenshots    takes the pictures in docs/images from the real app's sample
import { ensureElectron } from '../setup/electron.ts';
import { withoutNetwork } from '../setup/isolation.ts';
import { build, installWorkspace } from '../setup/packages.ts';
import { handOver } from '../setup/programs.js';
import { ensureSystemPackages, HOST_NEEDS, ISOLATION_NEEDS, VIRTUAL_WINDOW_NEEDS } from '../setup/system.ts';

ensureSystemPackages({ ...HOST_NEEDS, ...VIRTUAL_WINDOW_NEEDS, ...ISOLATION_NEEDS });
installWorkspace();
ensureElectron();
build();
handOver(withoutNetwork(['playwright', 'test', '--config=e2e/screenshots']));
