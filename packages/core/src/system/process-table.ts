import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

export interface LiveProcess {
  pid: number;
  parent: number;
  group: number;
  /** With `pid`, tells a process from a later one that was given the same number. */
  startedAt: string;
  /** `NAME=value` entries as the process was started. Empty for another user's. */
  environment: string[];
}

const PROCESSES_PER_SLICE = 50;
const MAX_EXEC_WAITS = 200;
const PS_LINE = /^ *(\d+) +(\d+) +(\d+) +([^Z\s]\S*) +(\S+ +\S+ +\d+ +\S+ +\d+) +(.*)$/gm;

/** Null if the process has just ended or is not ours to inspect. */
function readProc(pid: string, name: string): string | null {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return null;
  }
}

/** From the third on. They follow the program's name, which may itself hold spaces and brackets. */
function statFields(pid: string): string[] {
  const stat = readProc(pid, 'stat') ?? '';
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** The file also reads as empty in the middle of an `exec`, which would hide a marked process. */
async function readEnvironment(pid: string): Promise<string[]> {
  for (let waits = 0; waits < MAX_EXEC_WAITS; waits++) {
    const text = readProc(pid, 'environ');
    if (text !== '') return text?.split('\0') ?? [];
    // The kernel notes where the code starts once the new environment is in place.
    const { 20: memorySize, 23: codeStart, 47: start, 48: end } = statFields(pid);
    if (memorySize === '0' || (codeStart !== '0' && start === end)) break;
    await sleep(1);
  }
  return [];
}

async function listFromProc(): Promise<LiveProcess[]> {
  const processes: LiveProcess[] = [];
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  for (const [index, pid] of pids.entries()) {
    // Synchronous reads cost a fraction of asynchronous ones here, so the thread is given back in slices.
    if (index % PROCESSES_PER_SLICE === 0) await nextTurn();
    const { 0: state, 1: parent, 2: group, 19: startedAt, 20: memorySize } = statFields(pid);
    if (!startedAt || state === 'Z') continue;
    // The kernel's own threads, which are most of the table, have no memory and so no environment.
    const environment = memorySize === '0' ? [] : await readEnvironment(pid);
    processes.push({ pid: Number(pid), parent: Number(parent), group: Number(group), startedAt, environment });
  }
  return processes;
}

/** `-E` appends the environment to the command, with only spaces between the entries. */
async function listFromPs(): Promise<LiveProcess[]> {
  const args = ['-axEww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='];
  const { stdout } = await promisify(execFile)('/bin/ps', args, { env: { LC_ALL: 'C' }, maxBuffer: Infinity });
  return Array.from(stdout.matchAll(PS_LINE), ([, pid, parent, group, , startedAt = '', command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    startedAt,
    environment: command.split(' '),
  }));
}

let current: Promise<unknown> = Promise.resolve();
let next: Promise<LiveProcess[]> | undefined;

/** Every process but zombies, as of some moment after the call. Callers that wait together share one reading. */
export function listProcesses(): Promise<LiveProcess[]> {
  next ??= current.then(() => {
    next = undefined;
    const reading = process.platform === 'linux' ? listFromProc() : listFromPs();
    current = Promise.allSettled([reading]);
    return reading;
  });
  return next;
}
