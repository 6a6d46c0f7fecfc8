import type { CallInput, ChangedFile, FileDiff } from '@zsw/core/contract';
import { useEffect, useState } from 'react';
import { type Loading, useQuery } from '../../host/use-query.ts';

/** Dragging the scroll bar passes hundreds of files a second, and each diff costs git processes. */
const SETTLE_MS = 50;

/** A file that is scrolled back to is drawn at once, at its true height. */
const diffs = new WeakMap<ChangedFile, FileDiff>();

/** Each edit to any file makes a new version, so the last diff stays up while the next is read. */
export function useDiff(versions: Omit<CallInput<'patches.diff'>, 'path'>, file: ChangedFile): Loading<FileDiff> {
  const [hasSettled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, true);
    return () => clearTimeout(timer);
  }, []);

  const isWanted = hasSettled && !diffs.has(file);
  const { data, failure } = useQuery('patches.diff', isWanted ? { ...versions, path: file.path } : null);
  const [shown, setShown] = useState(diffs.get(file));
  // Between the same two versions the last answer comes back at first, though other hunks may be applied by now.
  if (data && data !== shown) diffs.set(file, data);
  const latest = diffs.get(file);
  if (latest && latest !== shown) setShown(latest);
  return { data: shown, failure };
}
