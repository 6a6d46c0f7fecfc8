// sudo node scripts/run.js system-packages    installs what the tests need, so that they need not run as root
import { ensureSystemPackages, TEST_NEEDS } from '../setup/system.ts';

ensureSystemPackages(TEST_NEEDS);
