import { once } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { interpret } from '../workflows/sandbox/interpreter.ts';

const port = parentPort as MessagePort;
const [script] = await once(port, 'message');
port.on('message', await interpret(script, (event) => port.postMessage(event)));
