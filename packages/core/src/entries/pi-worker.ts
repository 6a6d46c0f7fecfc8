import { connect, Socket } from 'node:net';
import { CHANNEL_FD } from '../engines/pi/protocol.ts';
import { forgetElectron, withCompileCache } from '../system/node.ts';

forgetElectron();
const { serve } = await withCompileCache(() => import('../engines/pi/worker/serve.ts'));

const address = process.argv[2];
if (address) serve(connect(address), process.stdout);
else serve(new Socket({ fd: CHANNEL_FD }), null);
