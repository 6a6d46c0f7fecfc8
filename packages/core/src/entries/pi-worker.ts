import { enableCompileCache } from 'node:module';
import { connect, Socket } from 'node:net';
import { CHANNEL_FD } from '../engines/pi/protocol.ts';
import { forgetElectron } from '../system/node.ts';

forgetElectron();
// Before pi is loaded, which is why the import below is dynamic.
enableCompileCache();
const { serve } = await import('../engines/pi/worker/serve.ts');

const address = process.argv[2];
if (address) serve(connect(address), process.stdout);
else serve(new Socket({ fd: CHANNEL_FD }), null);
