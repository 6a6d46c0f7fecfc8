import { globSync, readFileSync } from 'node:fs';

const SAMPLE_EVERY_MS = 100;

/** Empty for a process that has just ended. */
function readProc(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** The proportional set size, which counts a shared page once across the processes that share it. */
function treeKilobytes(pid: number): number {
  const own = Number(readProc(`/proc/${pid}/smaps_rollup`).match(/^Pss: +(\d+)/m)?.[1] ?? 0);
  const children = globSync(`/proc/${pid}/task/*/children`).flatMap((file) => readProc(file).match(/\d+/g) ?? []);
  return children.reduce((sum, child) => sum + treeKilobytes(Number(child)), own);
}

/** The most MiB that a process and its descendants held during `work`, which names the process. Linux only. */
export async function peakMemory(work: (watch: (pid: number) => void) => Promise<unknown>): Promise<number> {
  let peak = 0;
  let sampler: NodeJS.Timeout | undefined;
  try {
    await work((pid) => {
      sampler = setInterval(() => {
        peak = Math.max(peak, treeKilobytes(pid));
      }, SAMPLE_EVERY_MS);
    });
  } finally {
    clearInterval(sampler);
  }
  return peak / 1024;
}
