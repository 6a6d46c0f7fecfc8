import { shellWord } from '@zsw/core/command-line';
import type { CallOutput, Check, EngineStatus, ProjectReport } from '@zsw/core/contract';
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
  const margin = ' '.repeat(width + 3);
  return checks.flatMap(({ name, state, message, remedy }) => [
    joined(' ', [
      styled(...MARKS[state]),
      styled('bold', name.padEnd(width)),
      message.replaceAll('\n', `\n${margin}| `),
    ]),
    ...(remedy ? [styled('dim', margin + remedy)] : []),
  ]);
}

export function projectReport(report: ProjectReport, saved: CallOutput<'projects.saveSettings'> | null): Block[] {
  const denied = report.denied.map(({ kind, subject }) => `  zsw permissions --allow-${kind} ${shellWord(subject)}`);
  const proposed = Object.entries(report.proposed).map(([key, line]) => `  ${key}: ${line}`);
  const heading = saved ? `Saved in ${saved.file}:` : 'Settings found, which `zsw doctor --project --save` writes:';
  return [
    ...checkList(report.checks),
    ...(denied.length > 0
      ? ['', 'A run would ask you for these. Here they were denied. To allow them:', ...denied]
      : []),
    ...(proposed.length > 0 ? ['', heading, ...proposed] : []),
    ...(saved?.isTrusted === false ? ['They run once you have trusted the project: zsw trust'] : []),
  ];
}
