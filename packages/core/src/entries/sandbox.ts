import { parentPort } from 'node:worker_threads';
import { serveSandboxRuntime } from '../access/sandbox/runtime.ts';

if (parentPort) serveSandboxRuntime(parentPort);
