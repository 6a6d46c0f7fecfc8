import { stripVTControlCharacters } from 'node:util';
import type { Failure } from '../../../contract/index.ts';
import { redact, secretsIn } from '../../../system/redactor.ts';
import type { Turn } from '../../engine.ts';
import { classifyModelError } from '../models/errors.ts';

const EXPLAINING_LINES = 3;
const EXPLAINING_LENGTH = 600;

/** Terminal output as it would look on the screen, without colours or overwritten progress lines. */
export const plainText = (output: string): string =>
  stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .replace(/[^\P{Cc}\t\n]/gu, '')
    .trim();

/** A program's last lines are all there is to tell a refused key or a rate limit from other failures. */
export function exitFailure(id: string, exitCode: number, output: string, { env }: Turn): Failure {
  const lines = plainText(redact(output, secretsIn(env))).split('\n');
  const said = lines.slice(-EXPLAINING_LINES).join(' ').slice(-EXPLAINING_LENGTH);
  const code = classifyModelError(said);
  const remedies = {
    auth_failed: `Log in with its own program, and name its key's variable in engines.${id}.passEnv.`,
    rate_limited: 'Wait for the limit to reset, or run fewer agents at once.',
    model_failed: `See its terminal. If it could not use its own files or key, list them in engines.${id}.state or passEnv.`,
  };
  return { code, message: `${id} exited with code ${exitCode}${said ? `: ${said}` : '.'}`, remedy: remedies[code] };
}
