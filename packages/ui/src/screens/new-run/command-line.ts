import { join } from 'shlex';
import {
  agentRequest,
  attemptCount,
  attemptsAcross,
  type Draft,
  type Place,
  type WorkflowRequest,
} from '../../features/run-form/request.ts';

function flags(options: object): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (value === undefined || value === false) return [];
    return value === true ? [flag] : [flag, String(value)];
  });
}

export function agentCommand(draft: Draft, place: Place): string {
  const request = agentRequest(draft, place);
  const attempts = attemptCount(draft);
  const engine = attemptsAcross(draft, 'engines').join(',') || request.engine;
  const model = attemptsAcross(draft, 'models').join(',') || request.model;
  const tries = attempts > 1 && { attempts, engine, model };
  return join(['zsw', 'start', ...flags({ ...request, ...tries })]);
}

export const workflowCommand = ({ workflow, cwd, limits, agentTimeoutMs, ...rest }: WorkflowRequest): string =>
  join(['zsw', 'run', workflow, ...flags({ ...rest, workdir: cwd, timeoutPerPhase: agentTimeoutMs, ...limits })]);
