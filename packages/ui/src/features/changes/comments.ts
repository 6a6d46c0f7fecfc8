import { readDraft, setDraft, useDraft } from '../../state/preferences.ts';
import type { DiffLine } from './diff-rows.ts';

const QUOTED_LENGTH = 300;

/** The line's text is part of its place, so a comment is never shown on another line that took its number. */
interface Place {
  path: string;
  side: 'old' | 'new';
  line: number;
  quote: string;
}

export type Comment = Place & { text: string };

const draftKey = (id: string): string => `comments ${id}`;
const parse = (draft: string | undefined): Comment[] => JSON.parse(draft || '[]');

export const placeOf = (path: string, { type, number, text }: DiffLine): Place => ({
  path,
  side: type === 'removed' ? 'old' : 'new',
  line: number,
  quote: text.slice(0, QUOTED_LENGTH),
});

export const keyOf = ({ path, side, line, quote }: Place): string => JSON.stringify([path, side, line, quote]);
export const isAt = (a: Place, b: Place): boolean => a.line === b.line && keyOf(a) === keyOf(b);

/** A run's unsent comments. As drafts, they survive a restart. */
export const useComments = (id: string): Comment[] => parse(useDraft(draftKey(id))[0]);

function update(id: string, change: (comments: Comment[]) => Comment[]): void {
  const comments = change(parse(readDraft(draftKey(id))));
  setDraft(draftKey(id), comments.length > 0 ? JSON.stringify(comments) : undefined);
}

export const addComment = (id: string, place: Place): void =>
  update(id, (all) => (all.some((each) => isAt(each, place)) ? all : [...all, { ...place, text: '' }]));

export const editComment = (id: string, place: Place, text: string): void =>
  update(id, (all) => all.map((each) => (isAt(each, place) ? { ...each, text } : each)));

/** One that has been edited since stays. */
export const removeComments = (id: string, removed: Comment[]): void =>
  update(id, (all) => all.filter((each) => !removed.some((other) => isAt(each, other) && each.text === other.text)));

/** For the agent, so it is not translated. */
export function composeMessage(comments: Comment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map(({ path, side, line, quote, text }) => {
      const where = side === 'old' ? `${path}, removed line ${line}` : `${path}:${line}`;
      return `${where}\n> ${quote}\n\n${text.trim()}`;
    });
  return ['Address these comments on your changes. Paths start at the top of the repository.', ...parts].join('\n\n');
}
