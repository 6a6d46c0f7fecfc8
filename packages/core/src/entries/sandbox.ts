import { parentPort } from 'node:worker_threads';
import { serveSandboxRuntime } from '../machines/local/sandbox/runtime.ts';

if (parentPort) serveSandboxRuntime(parentPort);
