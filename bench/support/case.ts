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
  target(claim: string, isMet: boolean): void;
}

export type Case = (bench: Bench) => Promise<void>;

function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

export async function timed<Value>(work: () => Value | Promise<Value>): Promise<{ ms: number; value: Value }> {
  const startedAt = performance.now();
  const value = await work();
  return { ms: performance.now() - startedAt, value };
}

/** Runs a case and prints its medians. False if it missed a target. */
export async function measure(benchCase: Case, settings: Settings): Promise<boolean> {
  let isOnTarget = true;
  await benchCase({
    ...settings,

    async compare(title, contenders, { unit = 'ms', rounds = settings.rounds } = {}) {
      console.log(`  ${title} (median of ${rounds}, and range)`);
      const rows = Object.entries<Contender>(contenders).map(([name, run]) => ({ name, run, samples: [] as number[] }));
      for (let round = 0; round < rounds; round++) {
        for (const { run, samples } of rows) samples.push(await run());
      }
      for (const { name, samples } of rows) {
        const range = `${figure(Math.min(...samples))}–${figure(Math.max(...samples))}`;
        console.log(`    ${name.padEnd(28)}${figure(median(samples)).padStart(8)} ${unit}   ${range}`);
      }
      return Object.fromEntries(rows.map(({ name, samples }) => [name, median(samples)])) as never;
    },

    target(claim, isMet) {
      console.log(`  ${isMet ? 'met' : 'MISSED'}: ${claim}`);
      isOnTarget &&= isMet;
    },
  });
  return isOnTarget;
}
