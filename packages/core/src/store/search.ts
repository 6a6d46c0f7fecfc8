import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Run, RunFilter, Snippet } from '../contract/index.ts';
import { Turns } from '../system/turns.ts';
import type { Database } from './database.ts';
import { runCondition } from './run-filter.ts';

/** Of each task, message, report or patch, this much can be found. */
const INDEXED_LENGTH = 1_000_000;
const PAGES_AT_A_TIME = 200;
const SNIPPET_BEFORE = 40;
const SNIPPET_AFTER = 120;

// These scripts put no spaces between words. With each character as a token, a word of any length is a phrase.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/gu;
const WORD = /[\p{L}\p{N}]+/gu;

const separate = (text: string): string => text.replace(UNSPACED, ' $& ');

/** The tokens of each space-separated term. Only letters and digits remain, so no input is read as query syntax. */
const termsOf = (text: string): string[][] =>
  text
    .normalize()
    .split(/\s+/)
    .map((term): string[] => separate(term).match(WORD) ?? [])
    .filter((tokens) => tokens.length > 0);

/** The last term may be half typed. A single letter would match too much to be quick or useful. */
function queryOf(terms: string[][]): string {
  const isPrefix = (terms.at(-1)?.at(-1)?.length ?? 0) > 1;
  return terms.map((tokens) => `"${tokens.join(' ')}"`).join(' ') + (isPrefix ? '*' : '');
}

function snippetOf(text: string, terms: string[][]): Snippet {
  const phrase = (tokens: string[]): RegExp => new RegExp(tokens.join('[^\\p{L}\\p{N}]*'), 'iu');
  const found = phrase(terms.flat()).exec(text) ?? phrase(terms[0] ?? []).exec(text);
  const start = found?.index ?? 0;
  const end = start + (found?.[0].length ?? 0);
  const part = (from: number, to: number): string =>
    text.slice(Math.max(from, 0), to).toWellFormed().replace(/\s+/g, ' ');
  return {
    before: (start > SNIPPET_BEFORE ? '…' : '') + part(start - SNIPPET_BEFORE, start),
    match: part(start, end),
    after: part(end, end + SNIPPET_AFTER) + (end + SNIPPET_AFTER < text.length ? '…' : ''),
  };
}

export class Search {
  readonly #database: Database;
  readonly #turns = new Turns();

  constructor(database: Database) {
    this.#database = database;
  }

  /** Replaces what the run had in that slot, such as `task`, `output` or `patch`. */
  index(runId: string, slot: string, text: string): void {
    const kept = text.slice(0, INDEXED_LENGTH).normalize();
    this.#database.transaction(() => {
      this.#database.run('DELETE FROM search_texts WHERE run_id = ? AND slot = ?', runId, slot);
      const id = this.#database.run(
        'INSERT INTO search_texts (run_id, slot, text) VALUES (?, ?, ?)',
        runId,
        slot,
        kept,
      );
      this.#database.run('INSERT INTO search_index (rowid, words) VALUES (?, ?)', id, separate(kept));
    });
  }

  /**
   * The index only marks a deleted text, and has its words until a merge. This merges all of it, a little at a time:
   * https://sqlite.org/fts5.html#the_merge_command
   */
  purge(): Promise<void> {
    const changes = (): number => this.#database.get<{ n: number }>('SELECT total_changes() AS n')?.n ?? 0;
    return this.#turns.take('purge', async () => {
      for (let pages = -PAGES_AT_A_TIME; ; pages = PAGES_AT_A_TIME) {
        const before = changes();
        this.#database.run(`INSERT INTO search_index (search_index, rank) VALUES ('merge', ${pages})`);
        if (changes() - before < 2) return;
        await yieldToOthers();
      }
    });
  }

  /** Runs with a text that holds every term, the most recently written first. */
  find(text: string, filter: RunFilter): { hits: { run: Run; snippet: Snippet }[]; more: boolean } {
    const terms = termsOf(text);
    if (terms.length === 0) return { hits: [], more: false };
    const { sql, values } = runCondition(filter);
    const rows = this.#database.iterate<{ id: string; record: string; text: string }>(
      `SELECT runs.id, record, text FROM search_index
       CROSS JOIN search_texts ON search_texts.id = search_index.rowid
       CROSS JOIN runs ON runs.id = run_id
       WHERE search_index MATCH ? AND ${sql} ORDER BY search_index.rowid DESC`,
      queryOf(terms),
      ...values,
    );
    const hits = new Map<string, { run: Run; snippet: Snippet }>();
    for (const row of rows) {
      if (hits.has(row.id)) continue;
      if (hits.size === filter.limit) return { hits: [...hits.values()], more: true };
      hits.set(row.id, { run: JSON.parse(row.record), snippet: snippetOf(row.text, terms) });
    }
    return { hits: [...hits.values()], more: false };
  }
}
