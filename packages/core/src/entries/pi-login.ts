import { pi } from '../engines/pi/worker/sdk.ts';
import { forgetElectron } from '../system/node.ts';

forgetElectron();
await pi.main(['auth', 'login', ...process.argv.slice(2)]);
