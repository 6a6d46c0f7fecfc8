import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePhrase } from './phrase.ts';
import { PHRASES, wording } from './zh-CN/index.ts';

const { translate } = wording;
const ROOT = join(import.meta.dirname, '../../../../..');

/** The host puts these together within a clause, so its source does not hold them whole. */
const ASSEMBLED = /^Would |needs the input|or checks that/;

test('the host still says every phrase', () => {
  const sources = globSync(['packages/core/src/**/*.ts', 'apps/desktop/src/main/*.ts'], { cwd: ROOT })
    .filter((path) => !path.endsWith('.test.ts'))
    .map((path) => readFileSync(join(ROOT, path), 'utf8').replaceAll('\\`', '`'));
  const stale = PHRASES.filter(([english]) => !ASSEMBLED.test(english)).filter((phrase) => {
    // Some sentences are made of parts that meet at punctuation.
    const clauses = parsePhrase(phrase).literals.flatMap((literal) => literal.split(/[.,:()]/));
    return !sources.some((source) => clauses.every((clause) => source.includes(clause.trim())));
  });
  expect(
    stale.map(([english]) => english),
    'Reword these in the phrasebook too',
  ).toEqual([]);
});

test('each phrase gives its own translation, with every blank filled', () => {
  const filled = (text) => text.replace(/\{\+?(\w+)\}/g, '<$1>');
  const blanks = (text) => text.match(/\{\+?\w+\}/g)?.sort();
  expect(PHRASES.map(([english]) => translate(filled(english)))).toEqual(PHRASES.map(([, ours]) => filled(ours)));
  expect(PHRASES.map(([, ours]) => blanks(ours))).toEqual(PHRASES.map(([english]) => blanks(english)));
});

test.each([
  [
    "Needs you. write: /etc/hosts\nIt is outside the run's directory.",
    '等你处理。写入：/etc/hosts\n它在此运行的目录之外。',
  ],
  [
    'mock/m1 is over a rate or usage limit: 429 Slow down. Waiting for the limit to pass.',
    'mock/m1 超出了速率或用量限制：429 Slow down. 正在等待限流解除。',
  ],
  [
    '2 of 5 agents failed. The first to fail was scan: mock refused the key or login with 401 Expired.',
    '5 个智能体中有 2 个失败。最先失败的是 scan：mock 拒绝了密钥或登录：401 Expired.',
  ],
  ['scan failed: The turn took longer than its limit of 50 ms.', 'scan 失败：本轮超过了 50 毫秒的时限。'],
  ['Something new went wrong. Start a new agent.', 'Something new went wrong. 请启动一个新的智能体。'],
  ['Something new went wrong.', 'Something new went wrong.'],
])('translates the host’s part of %j', (english, chinese) => {
  expect(translate(english)).toBe(chinese);
});

test('a command is quoted exactly', async () => {
  const piece = fc.constantFrom('$&', '{subject}', '{+kind}', ': ', ' (once)', '\n', 'read', ' failed: ', '. ', '名');
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const command = pieces.join('');
      expect(translate(`Allowed command: ${command} (once)`)).toBe(`已允许运行命令：${command}（仅此一次）`);
    }),
    { seed: 1 },
  );
});
