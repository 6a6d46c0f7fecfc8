import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, vi } from 'vitest';
import { ZswError } from '../../contract/index.ts';
import { UnfinishedWrites } from '../../store/unfinished-writes.ts';
import { Writer } from '../landing/writer.ts';
import { listing } from './listing.ts';

/** A place is a file of its own, or a section of a committed file. Sections lie far enough apart to be hunks. */
export const PLACES = ['a.txt:0', 'a.txt:1', 'a.txt:2', 'b.txt:0', 'b.txt:1', 'new-0', 'new-1', 'new-2'];

const section = (name) => `<${name}>\nold\n</${name}>\n${[...'1234567'].map((n) => `${name} ${n}\n`).join('')}`;
export const FILES = { 'a.txt': [0, 1, 2].map(section).join(''), 'b.txt': [0, 1].map(section).join('') };

/** Every edit writes a word that occurs nowhere else, so its bytes can be followed. */
const wordsIn = (text) => new Set(text.match(/\b(user|agent)-\d+\b/g));
const wordsAt = (root) => wordsIn(Object.values(listing(root)).join('\n'));

/** Gives the words that it wrote over. */
function write(root, place, word) {
  const [name, index] = place.split(':');
  const file = join(root, name);
  const old = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const pattern = index ? new RegExp(`(?<=<${index}>\n)[^]*(?=</${index}>)`) : /[\s\S]*/;
  writeFileSync(file, old.replace(pattern, `${word}\n`));
  return wordsIn(pattern.exec(old)?.[0] ?? '');
}

/** Plays steps on the real service, and knows only who wrote which word, and who wrote over it on purpose. */
export class Model {
  runs = [];
  entries = [];
  /** By place, who has written there. Where several have, a word may be missing because another took its place. */
  writers = new Map(PLACES.map((place) => [place, new Set()]));
  overwritten = new Set();
  count = 0;
  shop;

  constructor(shop) {
    this.shop = shop;
  }

  async play({ action, ...choices }) {
    const run = this.runs[choices.run % this.runs.length];
    const before = listing(this.shop.repo);
    if (this.byUser[action]) this.byUser[action](choices);
    else if (run || action === 'start') await this.#inZsw(() => this.inZsw[action](run, choices));
    const { patches, env, repo } = this.shop;
    // An action keeps its own patch's state true. Only for the others must the files be looked at again.
    const isSame = action !== 'switch' && isDeepStrictEqual(listing(repo), before);
    const stale = isSame
      ? []
      : this.runs.filter((each) => this.byUser[action] || action === 'undoEntry' || each !== run);
    await patches.refresh(
      stale.map(({ id }) => id),
      env,
    );
    this.#assertStates();
    for (const each of this.runs) {
      const kept = this.#patchWords(each).union(each.wasRedone ? this.overwritten : new Set());
      expect(this.#missingFrom(kept, each)).toEqual([]);
    }
  }

  byUser = {
    edit: ({ place }) => this.#write(this.shop.repo, place, 'user', 'user'),
    commit: () => this.shop.sh('git add -A; git commit -qm next --allow-empty'),
    // Git refuses where it would overwrite uncommitted work.
    switch: () => this.shop.sh('git switch -q - || true'),
    clean: () => this.shop.sh('git clean -fq'),
    restore: () => this.shop.sh('git restore .'),
    prune: () => {
      this.shop.sh('git reflog expire --expire=now --all; git gc -q --prune=now');
      // A run that is about to start may still need what nothing pins.
      if (this.runs.length > 0) this.shop.stored('prune');
    },
  };

  inZsw = {
    start: async (_, choices) => {
      const run = { id: await this.shop.start(), words: new Map(), all: new Set() };
      this.runs.push(run);
      await this.inZsw.turn(run, { ...choices, slips: choices.flag && choices.run === 0 });
    },
    turn: async (run, { place, other, slips }) => {
      await this.shop.turn(run.id, (directory) => {
        if (slips)
          this.shop.sh('git checkout -q -b fix "$(git log -1 --format=%H --grep=Uncommitted)~" || true', directory);
        for (const each of [place, other]) {
          const word = this.#write(directory, each, 'agent', run);
          run.words.set(each, word);
          run.all.add(word);
        }
      });
      run.hasSlipped ||= slips;
    },
    apply: (run) => this.#land([run]),
    land: () => this.#land(this.runs),
    part: async (run, { place, flag }) => {
      const { to: version, files } = await this.shop.files(run.id);
      const offered = files.filter(({ leftOut }) => !leftOut);
      const path = offered[PLACES.indexOf(place) % offered.length]?.path;
      if (path) await this.#land([run], flag ? { paths: [path] } : { version, hunks: [{ path, indexes: [0] }] });
    },
    branch: (run) => this.shop.apply(run.id, { branch: `made-${this.count++}` }),
    undo: async (run) => {
      await this.shop.undo(run.id);
      const left = wordsAt(this.shop.repo).intersection(run.all);
      if (this.runs.length === 1 && this.#isAlone(run)) expect([...left]).toEqual([]);
    },
    undoEntry: async (_, { run }) => {
      const last = this.entries.at(-1 - (run % this.entries.length));
      if (!last) return;
      const isUntouched = JSON.stringify(listing(this.shop.repo)) === last.after;
      await this.shop.undoEntry(last.entry);
      if (isUntouched) expect(listing(this.shop.repo)).toEqual(last.before);
    },
    redo: async (run, { flag }) => {
      const { conflicts } = await this.shop.patches.redo(run.id, this.shop.env);
      run.wasRedone = true;
      if (conflicts.length > 0 && flag) await this.shop.turn(run.id, "perl -ni -e 'print unless /^[<=>]{7}/' *");
    },
    discard: (run) => this.shop.patches.discard(run.id),
    delete: async (run) => {
      const { state } = this.shop.store.runs.get(run.id).patch;
      // The host refuses to delete a pending patch. That any other is safe to delete is what the states assert.
      if (state !== 'pending') await this.remove(run);
    },
    kill: async (run) => {
      const before = listing(this.shop.repo);
      // Nothing is recorded or cleared up once the files are written.
      const death = () => {
        vi.spyOn(Writer.prototype, 'rollBack').mockRejectedValue(new ZswError('interrupted', 'Killed.', ''));
        throw new Error('Killed.');
      };
      vi.spyOn(UnfinishedWrites.prototype, 'finish').mockImplementation(death);
      await this.shop.apply(run.id).catch(({ code }) => expect(code).toBe('interrupted'));
      vi.restoreAllMocks();
      await this.shop.patches.recover(this.shop.env);
      expect(listing(this.shop.repo)).toEqual(before);
    },
  };

  async remove(run) {
    const { worktrees, store, env } = this.shop;
    await worktrees.forget(run.id, env);
    store.runs.remove(store.runs.get(run.id));
    this.runs = this.runs.filter((each) => each !== run);
  }

  #write(root, place, kind, writer) {
    const word = `${kind}-${this.count++}`;
    const lost = write(root, place, word);
    // The user's edit of a line that was applied takes its place for good.
    const replaced = kind === 'agent' ? lost : new Set([...lost].filter((each) => each.startsWith('agent')));
    this.overwritten = this.overwritten.union(replaced);
    this.writers.get(place).add(writer);
    return word;
  }

  /** A refusal changes no file. A word of the user's goes only if an agent wrote over it, and can then be had back. */
  async #inZsw(step) {
    const { repo } = this.shop;
    const [files, words] = [listing(repo), wordsAt(repo)];
    await Promise.try(step).catch((error) => {
      if (!['patch_conflict', 'wrong_status', 'no_patch'].includes(error.code) && !/no entry/.test(error.message))
        throw error;
      expect(listing(repo)).toEqual(files);
    });
    const gone = [...words.difference(wordsAt(repo)).difference(this.overwritten)];
    expect(gone.filter((word) => word.startsWith('user'))).toEqual([]);
  }

  async #land(runs, selection?) {
    const { repo, land, patches, home, env } = this.shop;
    const [before, words] = [listing(repo), wordsAt(repo)];
    const ids = runs.map(({ id }) => id);
    const { applied, entry } = await land(ids, selection);
    const now = wordsAt(repo);
    if (entry) this.entries.push({ entry, before, after: JSON.stringify(listing(repo)) });
    else expect(listing(repo)).toEqual(before);
    for (const run of runs.filter(({ id }) => !selection && applied.includes(id))) {
      expect(this.#missingFrom(now, run, true)).toEqual([]);
    }
    if (words.isSubsetOf(now)) return;
    const directory = join(home.path, `replaced-${entry}`);
    await patches.landing.history.copyReplaced({ entry, directory }, env);
    expect([...words.difference(now).difference(wordsAt(directory))]).toEqual([]);
  }

  #patchWords({ id }) {
    return wordsIn(readFileSync(this.shop.store.paths.patchFile(id), 'utf8').match(/^\+.*/gm)?.join('\n') ?? '');
  }

  #isAlone(run) {
    return run.words.keys().every((place) => this.writers.get(place).size === 1);
  }

  #missingFrom(words, run, onlyUncontested = false) {
    const asked = [...run.words].filter(([place]) => !onlyUncontested || this.writers.get(place).size === 1);
    return asked.map(([, word]) => word).filter((word) => !words.has(word));
  }

  #assertStates() {
    const { store, repo, sh } = this.shop;
    const words = wordsAt(repo);
    for (const run of this.runs) {
      const { state, partlyApplied, branch } = store.runs.get(run.id).patch;
      const missing = this.#missingFrom(words, run, true);
      if (state === 'applied') expect(missing).toEqual([]);
      if (state === 'branched') {
        const history = wordsIn(sh(`git log -p ${branch} --`));
        expect(missing.filter((word) => !history.has(word))).toEqual([]);
      }
      if (state !== 'pending' || !this.#isAlone(run) || run.hasSlipped) continue;
      expect(missing).not.toEqual([]);
      expect(Boolean(partlyApplied)).toBe(!words.isDisjointFrom(run.all));
    }
  }
}
