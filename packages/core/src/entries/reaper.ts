import { endHostProcesses } from '../system/processes.ts';

await endHostProcesses(String(process.argv[2]));
