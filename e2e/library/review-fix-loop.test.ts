import { expect, test } from 'vitest';
import { answer, builtInWorlds, FAILS, sectionsOf, write } from './built-in-world.ts';

const builtInWorld = builtInWorlds();

const issue = (title, severity = 'major', rest?) => ({ title, severity, file: 'a.js', ...rest });

/** Each reviewer gives its next entry in each round: a list of issues, a whole reply, or `FAILS`. Then it is clean. */
async function loop(reviews, { fix = 'Fixed', ...args } = {}) {
  const world = await builtInWorld((prompt) => {
    const focus = /this focus: (\w+)/.exec(prompt)?.[1];
    if (!focus) return fix;
    const next = reviews[focus].shift() ?? [];
    return Array.isArray(next) ? answer({ status: 'clean', issues: next }) : next;
  });
  const run = await world.runWorkflow('review-fix-loop', { reviewers: Object.keys(reviews), ...args });
  return { ...run, world, loop: run.structured.loop };
}

test('fixes what is serious under any name, and passes once only minor findings stand', async () => {
  const typo = issue('Typo', 'Low');
  const run = await loop(
    {
      logic: [[issue('Off  by one', 'high', { detail: 'At zero' }), typo], [typo]],
      safety: [[issue('off by one', 'minor', { file: './a.js:7', detail: 'At the end' })]],
    },
    { fix: [write('a.js', 'mended'), 'Mended R1'] },
  );
  expect(run).toMatchObject({ status: 'closed', loop: { status: 'clean', rounds: 2, remainingCount: 0 } });
  expect(run.world.prompts[2]).toMatch(
    /Findings\n\n- R1 \[major\] Off {2}by one \(a.js\)\n {2}At zero\n {2}At the end$/,
  );
  expect(run.world.prompts[3]).toContain('Mended R1');
  expect(run.world.read('a.js')).toBe('mended');
  expect(sectionsOf(run).Minor).toContain('Typo');
});

test.each([
  ['fails', FAILS],
  ['never gives a valid review', 'Looks good to me'],
  ['claims issues but lists none', answer({ status: 'issues', issues: [] })],
])('does not pass while a reviewer %s', async (_, reply) => {
  const run = await loop({ logic: [], safety: [reply] });
  expect(run).toMatchObject({ status: 'error', loop: { status: 'review-failed', rounds: 1 } });
  expect(run.failure.message).toContain('safety');
});

test('a finding stands while the reviewer that made it is failing', async () => {
  const run = await loop({ logic: [], safety: [[issue('Leak')], FAILS] });
  expect(run.loop).toMatchObject({ status: 'review-failed', rounds: 2, remainingCount: 1 });
});

test('is stuck on a finding that survives two fixes, though reworded, played down and among fewer others', async () => {
  const run = await loop({
    logic: [
      [issue('Leak', 'critical'), issue('Race'), issue('Overflow')],
      [issue('Handle stays open', 'major', { sameAs: 'R1' }), issue('Race')],
      [issue('Handle stays open', 'minor')],
    ],
  });
  expect(run).toMatchObject({ status: 'error', loop: { status: 'stuck', rounds: 3, remainingCount: 1 } });
  expect(sectionsOf(run)['Must fix']).toBe('- R1 [critical] Leak (a.js)');
  expect(run.agents.total).toBe(5);
});

test('is not stuck while each round finds something new, and stops at its limit', async () => {
  const logic = ['a.js', 'b.js', 'c.js', 'd.js', 'e.js'].map((file) => [issue('Leak', 'major', { file })]);
  const run = await loop({ logic }, { maxRounds: 4 });
  expect(run).toMatchObject({ status: 'error', agents: { total: 8 }, loop: { status: 'fixed-unverified', rounds: 4 } });
});

test('stops when the fixer fails', async () => {
  const run = await loop({ logic: [[issue('Leak')]] }, { fix: FAILS });
  expect(run.loop).toEqual({ status: 'fix-failed', rounds: 1, reviewers: ['logic'], remainingCount: 1 });
  expect(run.output).toContain('Leak');
});
