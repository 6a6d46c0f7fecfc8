import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { PackageProgress } from '../../contract/index.ts';
import { git } from '../../system/git.ts';
import { isWithin, realPath } from '../../system/real-path.ts';
import { writeInto } from '../run-folder/index.ts';
import type { StepOf } from '../steps/step.ts';
import type { Workplace } from '../steps/workplace.ts';
import type { FrozenPackage } from './freeze.ts';

/** The file's bytes with a list item for each lesson that it lacks, in its own line endings. */
function withLessons(bytes: Buffer, lessons: string[]): Buffer {
  const text = bytes.toString();
  const fresh = [...new Set(lessons.map((lesson) => lesson.replace(/\s+/g, ' ').trim()))].filter(
    (lesson) => !text.includes(lesson),
  );
  if (fresh.length === 0) return bytes;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const lead = text === '' || text.endsWith('\n') ? '' : newline;
  return Buffer.concat([bytes, Buffer.from(lead + fresh.map((lesson) => `- ${lesson}${newline}`).join(''))]);
}

/** Changes nothing in the package. The patch is against the file as it is now, which the user may have edited. */
export async function proposeLessons({ agentId, lessons }: StepOf<'lessons'>, place: Workplace): Promise<void> {
  const { store, patches, progress, run, frozen, env } = place;
  const { code, lessons: path } = frozen.package as FrozenPackage;
  const target = join(code.folder, path as string);
  const isInPlace = existsSync(target) && isWithin(realPath(target), code.folder);
  const file = realPath(isInPlace ? target : join(store.paths.packageCopy(run.id), path as string));
  const extend = (bytes: Buffer): Buffer => withLessons(bytes, lessons);
  const diff = ['diff', '--no-index', '--no-color', '--no-ext-diff', '--no-textconv', '--', file, '-'];
  const input = extend(await readFile(file));
  const options = { cwd: dirname(file), env, input, exitCodes: [0, 1], settings: ['core.autocrlf=false'] };
  const hunks = (await git(diff, options)).stdout.toString().match(/^@@ .*/ms)?.[0];
  if (!hunks) return;
  const proposal: PackageProgress['lessons'] = {
    file: writeInto(
      run.package?.runFolder as string,
      'results/lessons.patch',
      `--- a/${path}\n+++ b/${path}\n${hunks}`,
    ),
    agentId: isInPlace && (await patches.propose(agentId, file, extend, env)) ? agentId : null,
  };
  if (proposal.agentId) store.runs.update(agentId, { isolated: true, holdsLessons: true });
  progress.proposed(proposal);
  const review = proposal.agentId
    ? `zsw diff --id ${agentId}, then zsw apply --id ${agentId}`
    : `read ${proposal.file}, then give it to \`git apply\` in ${code.folder}`;
  store.logs.note(run.id, 'info', `Lessons are proposed for ${path}: ${review}`);
}
