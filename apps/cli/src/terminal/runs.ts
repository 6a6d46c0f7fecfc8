import type {
  PatchSummary,
  PhaseProgress,
  Run,
  RunDetail,
  Snippet,
  Status,
  WaitingFor,
  WorkflowRun,
} from '@zsw/core/contract';
import { isLive, partlyFailed } from '@zsw/core/contract/status';
import { needsOf } from '../runs/needs.ts';
import { afterPackage, controlsOf, describeNextStep, phaseWithAgent, STATE_WORDS } from '../workflows/packages.ts';
import { type Block, joined, type Style, styled } from './blocks.ts';
import { ago, patchSize, spending, timeTaken } from './format.ts';
import { fields, table } from './table.ts';

const STATUS_STYLES: Record<Status, Style> = {
  created: 'dim',
  running: 'cyan',
  idle: 'blue',
  closed: 'green',
  error: 'red',
  timeout: 'red',
  cancelled: 'dim',
  lost: 'yellow',
};

const WAITING_LABELS: Record<WaitingFor, string> = {
  slot: 'queued',
  answer: 'needs you',
  'rate-limit': 'rate limit',
  budget: 'at budget',
  resume: 'paused',
  'take-over': 'taken over',
};

export function statusCell(run: Run): { text: string; style: Style } {
  const { status, waitingFor } = run;
  if (waitingFor) return { text: WAITING_LABELS[waitingFor], style: waitingFor === 'slot' ? 'dim' : 'yellow' };
  if (partlyFailed(run)) return { text: 'partly failed', style: 'yellow' };
  if (run.kind === 'workflow' && run.dryRun && status === 'closed') return { text: 'dry run', style: 'dim' };
  return { text: status, style: STATUS_STYLES[status] };
}

function fateOf({ state, partlyApplied, branch }: PatchSummary): string {
  if (state === 'branched') return branch ? `on branch ${branch}` : 'on a branch';
  if (!partlyApplied) return state;
  return state === 'pending' ? 'partly applied' : `partly applied, the rest ${state}`;
}

function patchLine({ patch }: Run): string {
  if (!patch) return '';
  return patch.state === 'pending' && !patch.partlyApplied ? patchSize(patch) : fateOf(patch);
}

export const runTable = (runs: Run[]): Block =>
  table(
    runs.map((run) => ({
      ID: run.id,
      STATUS: statusCell(run),
      STARTED: ago(run.startedAt),
      TOOK: timeTaken(run),
      PATCH: patchLine(run),
      SLUG: run.slug,
      TASK: run.taskPreview,
    })),
  );

function nextSteps(run: Run): Block[] {
  const { id, status, patch } = run;
  const steps = [
    ...(run.kind === 'workflow' ? afterPackage(run) : []),
    patch?.state === 'pending' && `Changed ${patchSize(patch)}: zsw diff --id ${id}, then zsw apply --id ${id}`,
    status === 'idle' && `Carry on: zsw message --id ${id} --text "…"`,
    isLive(status) && `Not finished yet: zsw wait --id ${id}`,
  ];
  return steps.flatMap((step) => (step ? [styled('dim', step)] : []));
}

/** zsw's own reports end by repeating themselves as JSON, which would push the conclusion off the screen. */
function readableReport(report: string, file: string): Block[] {
  const text = report.startsWith('# zsw · ') ? report.slice(0, report.lastIndexOf('```json\n')) : report;
  return [text.trimEnd(), '', styled('dim', `The whole report: ${file}`)];
}

function answerOf({ kind, status, output, outputFile }: RunDetail): Block[] {
  if (isLive(status) || !output?.trim()) return [];
  return kind === 'workflow' ? ['', ...readableReport(output, outputFile)] : ['', output.trimEnd(), ''];
}

function headline(run: Run): Block {
  const { text, style } = statusCell(run);
  const facts = [timeTaken(run), spending(run.usage)].filter(Boolean).map((fact) => styled('dim', fact));
  return joined('  ', [styled('bold', run.id), styled(style, text), run.slug, ...facts]);
}

/** How a run ended, and what it answered. */
export const outcome = (run: RunDetail): Block[] => [headline(run), ...answerOf(run), ...nextSteps(run)];

/** Where a run stands, and what can be done with it. */
export const standing = (run: Run): Block[] => [headline(run), ...nextSteps(run)];

function phaseLine({ package: progress }: WorkflowRun, { title, done, total }: PhaseProgress): string {
  const phase = progress?.phases.find(({ name }) => name === title);
  return phase ? `${phaseWithAgent(phase)} ${done}/${total} ${STATE_WORDS[phase.state]}` : `${title} ${done}/${total}`;
}

export function record(run: RunDetail): Block[] {
  const particulars =
    run.kind === 'agent'
      ? { Agent: run.agent, Engine: `${run.engine} (${run.runnerKind})`, Fallback: run.engineFallback }
      : {
          Workflow: run.workflow,
          Engine: run.engine,
          Phases: run.phases.map((phase) => phaseLine(run, phase)).join('\n'),
          Next: describeNextStep(run),
          'Run folder': run.package?.runFolder ?? null,
          Steer: run.package && isLive(run.status) ? controlsOf(run) : null,
          Agents: `${run.agents.done} of ${run.agents.total} done, ${run.agents.failed} failed: zsw list --parent ${run.id}`,
        };
  return [
    fields({
      Id: run.id,
      Status: statusCell(run),
      Error: run.failure && { text: `${run.failure.message}\n${run.failure.remedy}`, style: 'red' },
      Slug: run.slug,
      Task: run.task.trim(),
      'Not yet seen': run.waitingMessages.join('\n') || null,
      Parent: run.parentId,
      ...particulars,
      Model: run.model,
      Access: run.access,
      Directory: run.cwd,
      Started: ago(run.startedAt),
      Took: timeTaken(run),
      Used: spending(run.usage),
      Output: run.output === null ? null : run.outputFile,
      Patch: run.patch && `${patchSize(run.patch)}, ${fateOf(run.patch)}\n${run.patch.file}`,
    }),
    ...needsOf(run).map(({ text }) => styled('yellow', `\n${text}`)),
  ];
}

export function searchHit(run: Run, { before, match, after }: Snippet): Block[] {
  const { text, style } = statusCell(run);
  const flat = (part: string): string => part.replace(/\s+/g, ' ');
  return [
    joined('  ', [styled('bold', run.id), styled(style, text), run.slug, styled('dim', ago(run.startedAt))]),
    joined('', ['  ', flat(before), styled('inverse', flat(match)), flat(after)]),
  ];
}
