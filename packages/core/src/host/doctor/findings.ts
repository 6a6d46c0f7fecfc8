import type { Guards } from '../../access/index.ts';
import type { Check, Environment } from '../../contract/index.ts';

export type Finding = Omit<Check, 'name'>;

export const fine = (message: string): Finding => ({ state: 'ok', message, remedy: null });
export const warning = (message: string, remedy: string | null): Finding => ({ state: 'warning', message, remedy });
export const failed = (message: string, remedy: string): Finding => ({ state: 'failed', message, remedy });

export async function checkSandbox(guards: Guards, env: Environment): Promise<Finding> {
  const problem = await guards.sandboxProblem(env);
  if (!problem) return fine('Commands run inside it.');
  return warning('There is none, so zsw asks before each command.', problem);
}
