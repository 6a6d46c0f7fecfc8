import type { CheckResult, Rejection } from '../../contract/index.ts';
import { displayPath } from '../../git/paths.ts';
import { type Candidate, type Combination, combine, type Ground, type Step } from './combine.ts';

/** Checks the tree that these steps lead to. */
type Probe = (tree: string, steps: Step[], rejected: Rejection[]) => Promise<CheckResult>;

const blame = ({ candidate, changes }: Step, output: string): Rejection => ({
  id: candidate.id,
  reason: 'check-failed',
  files: changes.map(({ path }) => displayPath(path)),
  output,
});

/**
 * Combines as many candidates as pass the check together. Unless the check fails with no patch too, a failure is blamed
 * on the first patch that brings it about, found by bisection. The rest are then combined afresh, since one may have
 * conflicted only with the culprit.
 */
export async function combinePassing(ground: Ground, candidates: Candidate[], probe: Probe): Promise<Combination> {
  const culprits: Rejection[] = [];
  /** This many steps from the start are known to pass. */
  let sound = 0;
  for (;;) {
    const remaining = candidates.filter(({ id }) => !culprits.some((culprit) => culprit.id === id));
    const { tree, steps, rejected: unfit } = await combine(ground, remaining);
    const rejected = [...unfit, ...culprits];
    const checkFirst = (count: number) =>
      probe(steps[count - 1]?.after ?? ground.tree, steps.slice(0, count), rejected);
    if (steps.length === 0 || (await checkFirst(steps.length)).passed) return { tree, steps, rejected };

    const unpatched = await checkFirst(0);
    if (!unpatched.passed) {
      const output = `${unpatched.output}\nThe check also fails with none of these patches.`;
      const unproven = steps.map((step) => ({ ...blame(step, output), brokenAlready: true }));
      return { tree: ground.tree, steps: [], rejected: [...rejected, ...unproven] };
    }

    let failing = steps.length;
    while (failing - sound > 1) {
      const middle = (sound + failing) >> 1;
      if ((await checkFirst(middle)).passed) sound = middle;
      else failing = middle;
    }
    culprits.push(blame(steps[failing - 1] as Step, (await checkFirst(failing)).output));
  }
}
