// sudo node scripts/run.js system-packages    installs what the tests need, so that they need not run as root
import {
  ensureSystemPackages,
  HOST_NEEDS,
  ISOLATION_NEEDS,
  TEST_NEEDS,
  VIRTUAL_WINDOW_NEEDS,
} from '../setup/system.ts';

ensureSystemPackages({ ...HOST_NEEDS, ...VIRTUAL_WINDOW_NEEDS, ...ISOLATION_NEEDS, ...TEST_NEEDS });
