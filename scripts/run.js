// Runs tasks/<name>.ts on a Node that is new enough. This file and what it imports must work on Node 20.
import { join } from 'node:path';
import { ensureNode } from './setup/node.js';
import { handOver } from './setup/programs.js';

const [task, ...args] = process.argv.slice(2);
handOver([ensureNode(), join(import.meta.dirname, 'tasks', `${task}.ts`), ...args], { env: process.env });
