import type { ChangedFile, Changes, Run } from '@zsw/core/contract';
import { create } from 'zustand';
import type { Ticks } from './ticks.ts';

/** Where the user is in one run's changes. It outlives the screen, so a look at the transcript loses no ticks. */
interface Review {
  ticks: Ticks;
  /** What was ticked has gone in, so the ticks no longer say what a landing should take. */
  isChoiceApplied: boolean;
  /** The changes that the ticks are on. */
  shown?: Changes;
  /** Files that the user folded or unfolded. */
  folds: ReadonlyMap<string, boolean>;
  current: string | null;
  /** Counts the requests to bring `current` into view. */
  jumps: number;
}

const UNTOUCHED: Review = { ticks: new Map(), isChoiceApplied: false, folds: new Map(), current: null, jumps: 0 };
const useReviews = create<Record<string, Review>>(() => ({}));

export const useReview = <Value>(id: string, select: (review: Review) => Value): Value =>
  useReviews((reviews) => select(reviews[id] ?? UNTOUCHED));

export const readReview = (id: string): Review => useReviews.getState()[id] ?? UNTOUCHED;

export function updateReview(id: string, change: (review: Review) => Partial<Review>): void {
  useReviews.setState(({ [id]: review = UNTOUCHED }) => ({ [id]: { ...review, ...change(review) } }));
}

export function useCurrentIndex(id: string, files: ChangedFile[]): number {
  const current = useReview(id, (review) => review.current);
  const index = files.findIndex(({ path }) => path === current);
  return Math.max(0, index);
}

export const isFolded = ({ folds }: Review, file: ChangedFile): boolean => folds.get(file.path) ?? file.folded !== null;

export const toggleFold = (id: string, file: ChangedFile): void =>
  updateReview(id, (review) => ({ folds: new Map(review.folds).set(file.path, !isFolded(review, file)) }));

export const markCurrent = (id: string, { path }: ChangedFile): void => updateReview(id, () => ({ current: path }));

export const jumpTo = (id: string, { path }: ChangedFile): void =>
  updateReview(id, ({ jumps }) => ({ current: path, jumps: jumps + 1 }));

/** Whether the patch can still be applied, as one that is on a branch can. */
export const isOpen = ({ patch }: Run): boolean => patch?.state === 'pending' || patch?.state === 'branched';

export const unapplied = (files: ChangedFile[]): ChangedFile[] => files.filter(({ applied }) => !applied);
