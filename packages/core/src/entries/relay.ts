// Runs on a pty, and gives a program a socket for its standard input and output: `relay ADDRESS FILE ARGS…`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { constants } from 'node:os';
import { forgetElectron } from '../system/node.ts';

forgetElectron();
const [address = '', file = '', ...args] = process.argv.slice(2);
// Paused, so that nothing meant for the program is read here.
const socket = connect(address).pause();
await once(socket, 'connect');
const child = spawn(file, args, { stdio: [socket, socket, 'inherit'] });
socket.destroy();
const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
process.exitCode = code ?? 128 + constants.signals[signal];
