import { existsSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { causeIn, missedVariables, refusedPort, refusedWrite } from '../../machines/local/sandbox/diagnosis.ts';
import { servicePorts } from '../../machines/local/sandbox/linux/loopback.ts';
import { isOverlaid } from '../../machines/local/sandbox/overlays.ts';
import { makeFolder } from '../../system/folders.ts';
import { homeOf } from '../../system/home.ts';
import { namePaths } from '../../system/name-paths.ts';
import { realPath } from '../../system/real-path.ts';
import { SETTINGS_FILES } from '../boundary.ts';
import { closedPortsFor } from './rules.ts';
import type { SandboxSession } from './session.ts';
import { describeStray, type Stray, setAside } from './strays.ts';

export interface Explanation {
  /** For the model and the user. */
  note: string;
  /** What stood in the command's way is gone. */
  isMended?: true;
}

interface Outcome {
  exitCode: number;
  output: string;
  command: string;
  strays: Stray[];
  /** The names of the user's variables that it did not get. */
  withheld: string[];
  /** It can be run again, so a permission would be of use. */
  isRepeatable: boolean;
  /** Null if the run stopped before the user had answered. */
  mayWrite(path: string, reason: string): Promise<boolean | null>;
}

const PRINTS_TEXT = /^\s*(cat|sed|head|tail|grep|rg|git (diff|show|log|grep))\b[^>]*$/;
const REFUSED_WRITE = "A command failed to write there, outside the run's directory.";
const STRAY = 'It is protected, and was put there while a command was running. If you deny this, it is set aside.';

/** What an overlay cannot do: go away, have a folder renamed, or take over a file of another user's. */
const HITS_AN_OVERLAY = /resource busy|cross-device|value too large for defined|\bE(BUSY|XDEV|OVERFLOW)\b/i;

async function askToWrite(
  session: SandboxSession,
  { output, isRepeatable, mayWrite }: Outcome,
): Promise<Explanation | null> {
  const { boundary, canWrite, clientEnv } = session.options;
  const refused = canWrite && isRepeatable && refusedWrite(output, boundary.cwd, realPath(homeOf(clientEnv)));
  if (!refused || session.granted.has(refused.path) || !(await boundary.isElsewhere(refused.path))) return null;
  const { path, isFolder } = refused;
  if (!(await mayWrite(path, REFUSED_WRITE)))
    return { note: `The user denied writing to ${path}. Do not try another way round.` };
  // The sandbox can open only what exists.
  if (isFolder) makeFolder(path);
  else if (!existsSync(path)) writeFileSync(path, '', { flag: 'wx' });
  session.granted.add(path);
  return { note: `The sandbox refused a write to ${path}, and the user has now allowed it.`, isMended: true };
}

/** zsw cannot tell who made one, so only the user can have it moved. */
async function askAboutStrays({ options }: SandboxSession, { command, strays, mayWrite }: Outcome): Promise<string> {
  const notes: string[] = [];
  for (const stray of strays) {
    const { path, link } = stray;
    // A switch of branch brings such files, and until the user trusts them no engine that zsw starts will load them.
    const isLikelyTheUsers =
      link === null && SETTINGS_FILES.includes(basename(path)) && !command.includes(basename(path));
    const mayStay = isLikelyTheUsers ? null : await mayWrite(path, STRAY);
    if (mayStay === null) options.warn(describeStray(stray));
    if (mayStay !== false) continue;
    notes.push(
      `The user denied writing to ${path}, so what was put there has been moved to ${setAside(stray, options.runDir)}.`,
    );
    options.warn(notes.at(-1) as string);
  }
  return notes.join(' ');
}

/** Says how the sandbox got in the way of a command that has ended, and mends that where it can. */
export async function explain(session: SandboxSession, outcome: Outcome): Promise<Explanation | null> {
  const { boundary, canWrite, warn } = session.options;
  const { command, exitCode, output } = outcome;
  const told = (note: string, advice = ''): Explanation => {
    warn(note);
    return { note: `${note} ${advice}`.trim() };
  };
  const setAsideNote = await askAboutStrays(session, outcome);
  if (setAsideNote) return { note: setAsideNote };
  const denied = session.connections.takeDenied();
  if (denied.length > 0) return { note: `The user denied the connection to ${denied.join(', ')}.` };
  // A list or a pipeline hides an exit code, but a search for an error's words prints them too.
  const hidesFailure = /[|;\n]/.test(command) && !PRINTS_TEXT.test(command);
  if (exitCode === 0 && !hidesFailure) return null;
  const asked = await askToWrite(session, outcome);
  if (asked) return asked;

  const overlays = boundary.overlays.filter(isOverlaid);
  if (overlays.length > 0 && HITS_AN_OVERLAY.test(output)) {
    await session.copyOverlays(overlays);
    const names = [...new Set(overlays.map(({ path }) => basename(path)))].join(' and ');
    return { note: `The sandbox had lent ${names} from the user's checkout. Now you have a copy.`, isMended: true };
  }
  const missed = exitCode === 0 ? [] : missedVariables(command, output, outcome.withheld);
  if (missed.length > 0)
    return told(
      `zsw keeps ${namePaths(missed)} from commands, as secret. To let one through, name it under passEnv in the user's settings.`,
    );
  const port = refusedPort(output);
  if (port && (await closedPortsFor(session.options)).includes(port))
    return told(
      `The user's server on port ${port} runs the code of their checkout, so a worktree needs a server of its own.`,
    );
  if (port && !session.reachesServices && (await servicePorts()).includes(port))
    return told(
      `The sandbox cannot reach the user's service on port ${port}, because nftables is missing or not working.`,
    );
  const cause = causeIn(output, canWrite);
  if (!cause) return null;
  return told(
    cause,
    canWrite && session.options.isAgent ? 'If the task needs more, ask to run the command outside the sandbox.' : '',
  );
}
