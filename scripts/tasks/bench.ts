import { ensureElectron } from '../setup/electron.ts';
import { onVirtualDisplay, withoutNetwork } from '../setup/isolation.ts';
import { build, installPeers, installWorkspace } from '../setup/packages.ts';
import { handOver } from '../setup/programs.js';
import { ensureSystemPackages, HOST_NEEDS, ISOLATION_NEEDS, VIRTUAL_WINDOW_NEEDS } from '../setup/system.ts';

ensureSystemPackages({ ...HOST_NEEDS, ...VIRTUAL_WINDOW_NEEDS, ...ISOLATION_NEEDS });
installWorkspace();
await installPeers();
ensureElectron();
build();
handOver(withoutNetwork(onVirtualDisplay([process.execPath, 'bench/main.ts', ...process.argv.slice(2)])));
