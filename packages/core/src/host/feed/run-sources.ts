import { isLive, type Run, type RunChanges } from '../../contract/index.ts';
import type { Store } from '../../store/index.ts';
import type { Source } from './source.ts';

const RECENT_RUNS = 50;
/** More at once means an import or a clean-up, most of which does not belong on the board. */
const MAX_BOARD_CHANGES = 500;
/** Lines that changed faster could not be read, and a screen of cards would be redrawn in every frame. */
const ACTIVITY_EVERY_MS = 200;
/** More agents than this take turns, so that what a viewer redraws at once does not grow with their number. */
const MAX_ACTIVE_AT_ONCE = 20;

type RunSource = Source<'board' | 'run'>;

interface Selection {
  load(): Run[];
  includes(run: Run): boolean;
  maxChanges: number;
}

function runSource({ runs, logs }: Store, selection: Selection, onChange: () => void): RunSource {
  const changed = new Map<string, Run>();
  const removed = new Set<string>();
  const active = new Set<string>();
  /** Live runs that the viewer has been told of, and so must hear the end of. */
  const followed = new Set<string>();
  let activityTimer: NodeJS.Timeout | undefined;

  const follow = ({ id, status }: Run): void => {
    if (isLive(status)) followed.add(id);
    else for (const ids of [followed, active]) ids.delete(id);
  };
  const sendActivitySoon = (): void => {
    activityTimer ??= setTimeout(() => {
      activityTimer = undefined;
      onChange();
    }, ACTIVITY_EVERY_MS);
  };
  const onRun = (run: Run): void => {
    if (!selection.includes(run) && !followed.has(run.id)) return;
    follow(run);
    changed.set(run.id, run);
    onChange();
  };
  const onRemoved = (run: Run): void => {
    if (!selection.includes(run)) return;
    changed.delete(run.id);
    removed.add(run.id);
    onChange();
  };
  const onTranscript = (id: string): void => {
    if (!followed.has(id)) return;
    active.add(id);
    sendActivitySoon();
  };
  const take = (list: Run[], gone: string[], working: string[]): RunChanges => {
    const activity = Object.fromEntries(working.map((id) => [id, logs.activity(id)]));
    for (const pending of [changed, removed]) pending.clear();
    for (const id of working) active.delete(id);
    if (active.size > 0) sendActivitySoon();
    return { runs: list, removed: gone, activity, total: runs.count };
  };

  runs.on('changed', onRun).on('removed', onRemoved);
  logs.on('transcript', onTranscript);
  return {
    snapshot() {
      const all = selection.load();
      followed.clear();
      all.forEach(follow);
      return take(all, [], [...followed]);
    },
    takeChanges: () =>
      changed.size > selection.maxChanges
        ? null
        : take([...changed.values()], [...removed], [...active].slice(0, MAX_ACTIVE_AT_ONCE)),
    close() {
      clearTimeout(activityTimer);
      runs.off('changed', onRun).off('removed', onRemoved);
      logs.off('transcript', onTranscript);
    },
  };
}

export function boardSource(store: Store, onChange: () => void): RunSource {
  const includes = (run: Run): boolean =>
    run.parentId === null ||
    run.requests.length > 0 ||
    Boolean(run.patch) ||
    (run.kind === 'agent' && run.holdsLessons === true);
  const load = (): Run[] => {
    const all = [...store.runs.unfinished().filter(includes), ...store.runs.list({ limit: RECENT_RUNS }).runs];
    all.push(...store.runs.agentsToReview());
    // Without its rivals, an attempt would look like a patch of its own, or like one that has yet to lose.
    const groups = new Set(all.flatMap((run) => (run.kind === 'agent' && run.attemptGroup) || []));
    all.push(...groups.values().flatMap((group) => store.runs.attempts(group)));
    const lessons = all.flatMap((run) => (run.kind === 'workflow' && run.package?.lessons?.agentId) || []);
    all.push(...lessons.flatMap((id) => store.runs.find(id) ?? []));
    return [...new Map(all.map((run) => [run.id, run])).values()];
  };
  return runSource(store, { load, includes, maxChanges: MAX_BOARD_CHANGES }, onChange);
}

export function familySource(store: Store, id: string, onChange: () => void): RunSource {
  const includes = (run: Run): boolean => run.id === id || run.parentId === id;
  const load = (): Run[] => [store.runs.find(id) ?? [], store.runs.children(id)].flat();
  return runSource(store, { load, includes, maxChanges: Infinity }, onChange);
}
