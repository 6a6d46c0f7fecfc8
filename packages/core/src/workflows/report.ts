import { z } from 'zod';
import { partlyFailed, type WorkflowRun } from '../contract/index.ts';
import type { StepResult } from './replay/step-journal.ts';
import type { StepCall } from './steps/step.ts';

/** Beyond this the JSON gives agents' ids but not their answers, which stay in their own output files. */
const MAX_QUOTED_CHARACTERS = 2_000_000;
const MAX_RESULT_CHARACTERS = 200_000;
const MAX_TABLE_ROWS = 500;

/** An agent that the script asked for. `result` is missing if the script ended first. */
export interface AgentEntry {
  call: StepCall;
  result?: StepResult;
}

const Presented = z.looseObject({
  final: z.string(),
  sections: z.array(z.object({ title: z.string(), body: z.string() })).default([]),
});
const ModuleResult = z.object({ markdown: z.string(), json: z.unknown().optional() });

export const nameOf = ({ call, result }: AgentEntry): string => call.label ?? result?.agent?.id ?? 'agent';

/** JSON has no line that starts with a backtick, so nothing in it can close the fence. */
const fenced = (value: unknown): string => `\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``;
const inline = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\|`*<[]/g, '\\$&');
const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

function conclusionOf(result: unknown, id: string): string {
  if (typeof result === 'string' || result === undefined) return result ?? '';
  const json = fenced(result);
  if (json.length <= MAX_RESULT_CHARACTERS) return json;
  return `The result is too long to repeat here. \`zsw wait --id ${id} --json\` gives it, as \`structured\`.`;
}

function phasesOf(entries: AgentEntry[]) {
  let room = MAX_QUOTED_CHARACTERS;
  return entries.map((entry) => {
    const { value, failure, agent } = entry.result ?? {};
    const response = typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value);
    room -= response.length;
    return {
      phase: entry.call.phase,
      label: nameOf(entry),
      ok: value !== undefined,
      sessionId: agent?.id ?? null,
      response: room >= 0 ? response : null,
      usage: agent?.usage ?? null,
      timedOut: failure?.code === 'timed_out',
      durationMs: agent?.durationMs ?? 0,
      error: failure?.message,
      aborted: entry.result ? undefined : true,
    };
  });
}

function tableOf(phases: ReturnType<typeof phasesOf>): string {
  const shown = phases.length > MAX_TABLE_ROWS ? phases.filter(({ ok }) => !ok).slice(0, MAX_TABLE_ROWS) : phases;
  const rows = shown.map(({ phase, label, ok, error, aborted, durationMs, usage }) => {
    const outcome = ok ? 'ok' : aborted ? 'unfinished' : error ? `failed: ${error}` : 'skipped';
    return `| ${[phase, label, outcome].map(inline).join(' | ')} | ${seconds(durationMs)} | ${usage?.totalTokens ?? 0} |`;
  });
  const head = rows.length > 0 ? ['| Phase | Agent | Outcome | Time | Tokens |', '|---|---|---|---|---|'] : [];
  const rest = phases.length - shown.length;
  return [...head, ...rows, ...(rest > 0 ? ['', `${rest} agents are listed only in the JSON below.`] : [])].join('\n');
}

const patchLine = (entry: AgentEntry): string =>
  `- ${inline(nameOf(entry))}: \`zsw diff --id ${entry.result?.agent?.id}\``;

/** Markdown, then the same facts as JSON, in the form of zsw 1.0. */
export function writeReport(
  run: WorkflowRun,
  task: string,
  result: unknown,
  entries: AgentEntry[],
  unapplied: AgentEntry[],
): string {
  const { workflow, cwd, model, usage, agents, failure, startedAt } = run;
  const presented = Presented.safeParse(result).data;
  const { final, sections, ...extra } = presented ?? {
    final: conclusionOf(result, run.id),
    sections: [],
  };
  const status = run.status === 'closed' ? 'ok' : run.status === 'cancelled' ? 'aborted' : 'failed';
  const endedAt = run.endedAt ?? Date.now();
  const phases = phasesOf(entries);
  const outcome = partlyFailed(run) ? 'partly failed' : status;
  const facts = {
    Status: run.dryRun ? `${outcome} (a dry run: every answer is made up)` : outcome,
    Task: run.taskPreview,
    Directory: cwd,
    Model: model ?? "the engine's default",
    Duration: seconds(endedAt - startedAt),
    Tokens: String(usage.totalTokens),
    Agents: `${agents.total}, of which ${agents.failed} failed and ${agents.reused} were reused`,
  };
  const parts = [
    ...sections,
    { title: 'Phases', body: tableOf(phases) },
    { title: 'Conclusion', body: final },
    { title: 'Patches that are not applied', body: unapplied.map(patchLine).join('\n') },
    { title: 'Failure', body: failure ? `${failure.message}\n\n${failure.remedy}` : '' },
  ];
  const json = {
    ...extra,
    ok: status === 'ok',
    status,
    workflow,
    task,
    workdir: cwd,
    model,
    phases,
    final,
    sections,
    error: failure?.message,
    abortedAtPhase: status === 'aborted' ? phases.find(({ aborted }) => aborted)?.phase : undefined,
    startedAt: new Date(startedAt).toISOString(),
    finishedAt: new Date(endedAt).toISOString(),
  };
  const blocks = [
    `# zsw · ${inline(workflow)}`,
    Object.entries(facts)
      .map(([name, fact]) => `- ${name}: ${inline(fact)}`)
      .join('\n'),
    ...parts.filter(({ body }) => body).map(({ title, body }) => `## ${inline(title)}\n\n${body.trim()}`),
    fenced(json),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A module writes its own report. */
export function moduleReport(result: unknown): string {
  const { markdown, json } = ModuleResult.safeParse(result).data ?? { markdown: String(result) };
  return json ? `${markdown}\n\n${fenced(json)}\n` : markdown;
}
