import { execFileSync } from 'node:child_process';

export interface Settings {
  rounds: number;
  /** A size, shrunk by `--scale`. */
  scaled(size: number): number;
}

/** Does the work once, checks the outcome, and gives what it cost. */
export type Contender = () => Promise<number>;

export interface Bench extends Settings {
  /** Runs each contender once a round, in turn, so that a drift in the machine's speed reaches them all. */
  compare<Name extends string>(
    title: string,
    contenders: Record<Name, Contender>,
    options?: { unit?: string; rounds?: number },
  ): Promise<Record<Name, number>>;
  /** For work that gives several figures at once, each in milliseconds unless its name says otherwise. */
  record<Name extends string>(title: string, round: () => Promise<Record<Name, number>>): Promise<Record<Name, number>>;
  target(claim: string, isMet: boolean): void;
}

export type Case = (bench: Bench) => Promise<void>;

function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export const percentile = (samples: number[], rank: number): number =>
  samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * rank) / 100) - 1] ?? NaN;

/** Milliseconds since the epoch, finer than `Date.now()`. */
export const now = (): number => performance.timeOrigin + performance.now();

export const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** So that nobody is timed while the disk takes in the last contender's files. */
export const settleDisk = (): void => void execFileSync('sync');

export async function timed<Value>(work: () => Value | Promise<Value>): Promise<{ ms: number; value: Value }> {
  const startedAt = performance.now();
  const value = await work();
  return { ms: performance.now() - startedAt, value };
}

/** Prints each figure's median and range over the rounds, and gives the medians. */
async function tabulate<Name extends string>(
  title: string,
  rounds: number,
  unit: string,
  round: () => Promise<Record<Name, number>>,
): Promise<Record<Name, number>> {
  console.log(`  ${title} (median of ${rounds}, and range)`);
  const results: Record<Name, number>[] = [];
  while (results.length < rounds) results.push(await round());
  const medians = {} as Record<Name, number>;
  for (const name of Object.keys(results[0] ?? {}) as Name[]) {
    const samples = results.map((figures) => figures[name]);
    medians[name] = median(samples);
    const range = `${figure(Math.min(...samples))}–${figure(Math.max(...samples))}`;
    console.log(`    ${name.padEnd(36)}${figure(medians[name]).padStart(8)} ${unit}   ${range}`);
  }
  return medians;
}

/** Runs a case and prints its medians. False if it missed a target. */
export async function measure(benchCase: Case, settings: Settings): Promise<boolean> {
  let isOnTarget = true;
  await benchCase({
    ...settings,

    async compare(title, contenders, { unit = 'ms', rounds = settings.rounds } = {}) {
      return tabulate(title, rounds, unit, async () => {
        const figures: Record<string, number> = {};
        for (const [name, run] of Object.entries<Contender>(contenders)) figures[name] = await run();
        return figures;
      });
    },

    record: (title, round) => tabulate(title, settings.rounds, '', round),

    target(claim, isMet) {
      console.log(`  ${isMet ? 'met' : 'MISSED'}: ${claim}`);
      isOnTarget &&= isMet;
    },
  });
  return isOnTarget;
}
