import type { Check, EngineStatus } from '@zsw/core/contract';
import { type Block, joined, type Style, styled } from './blocks.ts';
import { type Cell, table } from './table.ts';

const MARKS: Record<Check['state'], [Style, string]> = {
  ok: ['green', '✓'],
  absent: ['dim', '-'],
  warning: ['yellow', '!'],
  failed: ['red', '✗'],
};

function stateCell({ problem, login: { loggedIn } }: EngineStatus): Cell {
  if (problem) return { text: 'unavailable', style: 'dim' };
  if (loggedIn === false) return { text: 'not logged in', style: 'yellow' };
  return { text: loggedIn ? 'ready' : 'login unknown', style: loggedIn ? 'green' : [] };
}

function advice({ id, problem, login }: EngineStatus): Block[] {
  const text = problem ? `${problem.message} ${problem.remedy}` : login.loggedIn === false && login.remedy;
  return text ? [joined(': ', [styled('bold', id), text])] : [];
}

export function engineTable(engines: EngineStatus[], defaultEngine: string): Block[] {
  const rows = engines.map((engine) => ({
    ENGINE: engine.id === defaultEngine.toLowerCase() ? `${engine.id} (default)` : engine.id,
    STATE: stateCell(engine),
    VERSION: engine.version ?? '',
    RUNNERS: engine.runners.join(','),
    PROGRAM: engine.program ?? (engine.problem ? '' : 'bundled'),
  }));
  const notes = engines.flatMap(advice);
  return notes.length > 0 ? [table(rows), '', ...notes] : [table(rows)];
}

export function checkList(checks: Check[]): Block[] {
  const width = Math.max(...checks.map(({ name }) => name.length)) + 1;
  return checks.flatMap(({ name, state, message, remedy }) => [
    joined(' ', [styled(...MARKS[state]), styled('bold', name.padEnd(width)), message]),
    ...(remedy ? [styled('dim', ' '.repeat(width + 3) + remedy)] : []),
  ]);
}
