import { parentPort, workerData } from 'node:worker_threads';
import { interpret } from '../workflows/sandbox/interpreter.ts';

parentPort?.on('message', await interpret(workerData, (event) => parentPort?.postMessage(event)));
