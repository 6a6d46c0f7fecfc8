import type { FileConflict, FileDiff } from '@zsw/core/contract';
import { useMemo, useState } from 'react';
import { highlightLines, type Token } from '../../components/highlight.ts';
import type { Preferences } from '../../shell.ts';
import { changeTicks } from './accepted.ts';
import { Blocks } from './blocks.tsx';
import { CommentBox } from './comment-box.tsx';
import { addComment, isAt, placeOf, useComments } from './comments.ts';
import { DividerRow, LineRow } from './diff-line.tsx';
import { type DiffLine, type DiffRow, type Divider, diffRows, type LinePair, sideBySide } from './diff-rows.ts';
import { t } from './messages.ts';
import { useReview } from './review.ts';
import { isHunkTicked, toggleHunk } from './ticks.ts';

export interface DiffOptions {
  /** Of the run. */
  id: string;
  layout: Preferences['diffLayout'];
  /** The smallest thing that can be ticked. */
  ticking: 'files' | 'hunks' | false;
  canComment: boolean;
  /** By path. */
  conflicts?: ReadonlyMap<string, FileConflict>;
  /** Settles a conflict by taking the agent's file. */
  onChoose?(path: string): unknown;
}

/** Each side is coloured by itself, since the two interleaved are not code. */
function highlightRows(rows: DiffRow[], path: string): Map<DiffLine, Token[]> {
  const side = (type: DiffLine['type']) => {
    const lines = rows.filter((row): row is DiffLine => row.type === type || row.type === 'context');
    const texts = lines.map(({ text }) => text);
    return highlightLines(texts, path).map((tokens, index) => [lines[index] as DiffLine, tokens] as const);
  };
  return new Map([...side('removed'), ...side('added')]);
}

type TextDiffProps = DiffOptions & { path: string; diff: Extract<FileDiff, { kind: 'text' }> };

export function TextDiff({ id, layout, ticking, canComment, path, diff: { hunks, newText } }: TextDiffProps) {
  const [revealed, setRevealed] = useState<ReadonlySet<number>>(new Set());
  const rows = useMemo(() => diffRows(hunks, newText, revealed), [hunks, newText, revealed]);
  const tokens = useMemo(() => highlightRows(rows, path), [rows, path]);
  const shown = useMemo(() => (layout === 'split' ? sideBySide(rows) : rows), [rows, layout]);
  const ticks = useReview(id, (review) => review.ticks);
  const comments = useComments(id).filter((comment) => canComment && comment.path === path);

  function drawDivider(divider: Divider) {
    const { hunk, index } = divider;
    const tick = hunk && {
      state: isHunkTicked(ticks, path, hunk),
      onToggle: () => changeTicks(id, (ticks) => toggleHunk(ticks, path, hunks, hunk)),
    };
    const reveal = () => setRevealed(new Set(revealed).add(index));
    return (
      <DividerRow
        divider={divider}
        tick={ticking === 'hunks' ? tick : undefined}
        showsApplied={hunks.some(({ applied }) => !applied)}
        onReveal={reveal}
      />
    );
  }

  function drawLine(line: DiffLine | undefined, number: number | undefined) {
    if (!line) return <div className="bg-raised/50" />;
    const onComment = canComment ? () => addComment(id, placeOf(path, line)) : undefined;
    return <LineRow line={line} number={number} tokens={tokens.get(line) ?? []} onComment={onComment} />;
  }

  function drawRow(row: DiffRow | LinePair) {
    if (row.type === 'divider') return drawDivider(row);
    if (row.type !== 'pair') return drawLine(row, row.type === 'removed' ? undefined : row.number);
    return (
      <div className="grid grid-cols-2 divide-x">
        {drawLine(row.left, row.left?.oldNumber)}
        {drawLine(row.right, row.right?.number)}
      </div>
    );
  }

  function commentsOn(row: DiffRow | LinePair) {
    const lines = row.type === 'pair' ? [row.left, row.right] : row.type === 'divider' ? [] : [row];
    return comments.filter((comment) => lines.some((line) => line && isAt(comment, placeOf(path, line))));
  }

  return (
    <Blocks<DiffRow | LinePair> label={t('diff', { path })} rows={shown}>
      {(row, index) => (
        <div key={index}>
          {drawRow(row)}
          {commentsOn(row).map((comment) => (
            <div key={comment.side} className="py-2 pr-3 pl-16">
              <CommentBox
                id={id}
                comment={comment}
                autoFocus={comment.text === ''}
                label={t('yourComment', { line: comment.line })}
              />
            </div>
          ))}
        </div>
      )}
    </Blocks>
  );
}
