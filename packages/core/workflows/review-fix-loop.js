export const meta = {
  name: 'review-fix-loop',
  description: 'Review, fix what must be fixed, and review again until the reviewers find nothing serious',
  whenToUse: 'Hardening a change before a person reads it.',
  phases: [
    { title: 'review', detail: 'One agent for each focus' },
    { title: 'fix', detail: 'Mends the critical and major findings' },
  ],
  inputs: {
    task: { type: 'string', description: 'What the change is meant to do.' },
    reviewTarget: {
      type: 'string',
      default: 'The uncommitted changes in git, new files included.',
      description: 'What to review, in words.',
    },
    reviewers: { type: 'list', default: ['correctness', 'robustness'], description: 'One reviewer takes each focus.' },
    maxRounds: { type: 'number', default: 5, description: 'From 1 to 10.' },
  },
};

const FIXES_BEFORE_STUCK = 2;
const SEVERITIES = ['minor', 'major', 'critical'];

const text = (description) => ({ type: 'string', description });
const issue = {
  type: 'object',
  required: ['severity', 'title'],
  properties: {
    severity: text('critical, major or minor'),
    title: { ...text('The fault, in one line'), pattern: '\\S' },
    detail: text('What triggers it, and how to mend it'),
    file: text('The path of the file'),
    sameAs: text('The id of the earlier finding that this repeats, if it does'),
  },
};
const review = {
  type: 'object',
  required: ['status', 'issues'],
  properties: { status: { type: 'string', enum: ['clean', 'issues'] }, issues: { type: 'array', items: issue } },
};

const reviewers = args.reviewers.map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
const maxRounds =
  args.maxRounds === 0 ? meta.inputs.maxRounds.default : Math.min(10, Math.max(1, Math.floor(args.maxRounds)));
if (maxRounds !== args.maxRounds) log(`--max-rounds is taken as ${maxRounds}.`);

const context = `${args.task ? `## Task\n\n${args.task}\n\n` : ''}## Under review\n\n${args.reviewTarget}`;
const findings = [];
const history = [];
let lastFix = '';

/** A word that is not plainly minor counts as major, so that "high" or "P1" never slips through. */
function severityOf(word) {
  if (/^\s*(critical|blocker)\s*$/i.test(word)) return 'critical';
  return /^\s*(minor|low|nit|nitpick|trivial|info|suggestion)\s*$/i.test(word) ? 'minor' : 'major';
}

const plain = (words) => words.trim().toLowerCase().replace(/\s+/g, ' ');
const mustFix = () => findings.filter(({ open, severity }) => open && severity !== 'minor');
const describe = (list) =>
  list
    .map(({ id, severity, title, file, details }) =>
      [`- ${id} [${severity}] ${title}${file ? ` (${file})` : ''}`, ...details].join('\n  '),
    )
    .join('\n');

/** Two reports are one finding if the reviewer says so, or if they share a title and a file. */
function record({ severity, title, detail = '', file = '', sameAs = '' }, reviewer, earlier) {
  const key = `${file.trim().replace(/^\.\/|(:\d+(-\d+)?)+$/g, '')}\n${plain(title)}`;
  let finding = earlier.find(({ id }) => plain(id) === plain(sameAs)) ?? findings.find(({ keys }) => keys.has(key));
  if (!finding) {
    const id = `R${findings.length + 1}`;
    finding = { id, severity: 'minor', title, file, details: new Set(), keys: new Set(), by: new Set(), fixes: 0 };
    findings.push(finding);
  }
  // The highest severity stays, so that a finding cannot pass by being played down.
  finding.severity =
    SEVERITIES[Math.max(...[finding.severity, severityOf(severity)].map((s) => SEVERITIES.indexOf(s)))];
  finding.keys.add(key);
  finding.by.add(reviewer);
  if (detail) finding.details.add(detail);
  return finding;
}

function askReviewer(focus, round) {
  const parts = [
    `Review the work below, with this focus: ${focus}. Change nothing. Report only faults that you have confirmed ` +
      'in the code. Critical and major ones must be fixed before it ships; minor ones need not be.',
    context,
  ];
  if (findings.length > 0) {
    const ask = 'Check each. If it still stands, report it again with its id in sameAs. If it is mended, leave it out.';
    parts.push(`## Earlier findings\n\n${ask}\n\n${describe(findings)}`, `## What the fixer said\n\n${lastFix}`);
  }
  const label = `${focus}, round ${round}`;
  return agent(parts.join('\n\n'), { label, phase: 'review', access: 'read-only', schema: review });
}

/** Brings the findings up to date. Gives those reported, and the reviewers that gave no usable review. */
async function reviewRound(round) {
  const reviews = await parallel(reviewers.map((focus) => () => askReviewer(focus, round)));
  const earlier = [...findings];
  const reported = new Set();
  const failed = [];
  for (const [index, focus] of reviewers.entries()) {
    const { status, issues = [] } = reviews[index] ?? {};
    if (status !== 'clean' && issues.length === 0) failed.push(focus);
    for (const found of issues) reported.add(record(found, focus, earlier));
  }
  for (const finding of findings) {
    // The silence of a reviewer that failed clears nothing.
    finding.open = reported.has(finding) || (finding.open && failed.some((focus) => finding.by.has(focus)));
  }
  return { reported, failed };
}

function finish(status, rounds, summary) {
  const standing = findings.filter(({ open }) => open);
  const groups = [
    ['Must fix', mustFix()],
    ['Minor', standing.filter(({ severity }) => severity === 'minor')],
    ['No longer reported', findings.filter(({ open }) => !open)],
  ];
  const sections = groups
    .filter(([, list]) => list.length > 0)
    .map(([title, list]) => ({ title, body: describe(list) }));
  const loop = { status, rounds, reviewers, remainingCount: mustFix().length };
  const result = { final: summary, sections: [...sections, ...history], loop };
  if (status === 'clean') return result;
  throw Object.assign(new Error(`${status}: ${summary}`), { result });
}

for (let round = 1; round <= maxRounds; round++) {
  phase('review');
  const { reported, failed } = await reviewRound(round);
  const due = mustFix().filter((finding) => reported.has(finding));
  const ids = (list) => list.map(({ id }) => id).join(', ') || 'none';
  const outcome = `Must fix: ${ids(due)}.${failed.length > 0 ? ` No usable review from: ${failed.join(', ')}.` : ''}`;
  log(`Round ${round}. ${outcome}`);
  history.push({ title: `Round ${round}: review`, body: outcome });

  if (due.length === 0 && failed.length > 0) {
    return finish('review-failed', round, `There is no usable review from ${failed.join(', ')}.`);
  }
  if (due.length === 0) return finish('clean', round, `No reviewer found a critical or major fault in round ${round}.`);
  const stubborn = due.filter(({ fixes }) => fixes >= FIXES_BEFORE_STUCK);
  if (stubborn.length > 0) {
    return finish('stuck', round, `Still reported after ${FIXES_BEFORE_STUCK} attempts at a fix: ${ids(stubborn)}.`);
  }

  phase('fix');
  lastFix = await agent(
    'Fix the findings below at their cause, and run the checks that bear on them. Do not commit. If a finding is ' +
      'mistaken, leave the code alone and show why. End by saying, for each id, what you did.' +
      `\n\n${context}\n\n## Findings\n\n${describe(due)}`,
    { label: `fix, round ${round}` },
  );
  if (lastFix === null) return finish('fix-failed', round, `The agent that was to fix ${ids(due)} failed.`);
  for (const finding of due) finding.fixes++;
  history.push({ title: `Round ${round}: fix`, body: lastFix });
}

return finish('fixed-unverified', maxRounds, `Round ${maxRounds} was the last, so its fixes have not been reviewed.`);
