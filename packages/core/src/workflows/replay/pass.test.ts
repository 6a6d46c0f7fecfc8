import { EventEmitter, on, once } from 'node:events';
import { createHome } from '@zsw/test-kit';
import { expect, onTestFinished, test } from 'vitest';
import { Steps } from '../steps/index.ts';
import { Pass } from './pass.ts';
import { StepJournal } from './step-journal.ts';

/** Real steps and passes, with the test in the place of the script and of the user who answers its questions. */
function liveRun() {
  const home = createHome();
  onTestFinished(() => home.remove());
  const happens = new EventEmitter();
  const append = (_id, _type, { key, result }) => result && happens.emit(`stored ${result.value}`, key);
  const journal = new StepJournal({ read: () => [], append }, 'run');
  async function ask(_id, { subject }) {
    setImmediate(() => happens.emit(`asked ${subject}`));
    return { decision: 'text', text: (await once(happens, `answer ${subject}`))[0] };
  }
  const place = {
    journal,
    cwd: home.path,
    run: { project: home.path, engine: 'pi' },
    frozen: { file: home.path },
    store: { logs: happens, paths: { packageCopy: () => '' } },
    patches: { worktrees: { find() {} } },
    progress: { gate: { newQueue() {}, on() {} } },
    approvals: { ask },
  };
  const steps = new Steps(place, async () => false);
  const news = [];
  const owner = {
    journal,
    perform: (call) => steps.perform(call),
    isUnderWay: (call) => steps.isUnderWay(call),
    isWork: () => false,
    asked() {},
    delivered: (_call, { value }, replayed) => replayed || news.push(value),
  };
  let pass;

  /** Abandons the pass before it. */
  function replay() {
    const script = new EventEmitter();
    const says = on(script, 'says');
    const events = (async function* () {
      for await (const [event] of says) yield event;
    })();
    const deliver = ({ value }) => script.emit('gets', value);
    pass?.abandon();
    pass = new Pass({ events, deliver, readsAhead: 8, stop() {} }, owner, false);
    pass.run();
    return {
      ask: (text) => script.emit('says', { type: 'call', step: { type: 'ask', text, signOff: false } }),
      async wait() {
        script.emit('says', { type: 'waiting' });
        return (await once(script, 'gets'))[0];
      },
    };
  }

  /** Gives the step's key once its result is stored, while its files are still being read. */
  async function answer(question, text = question) {
    happens.emit(`answer ${question}`, text);
    return (await once(happens, `stored ${text}`))[0];
  }

  const first = replay();
  first.ask('a');
  first.ask('b');
  first.wait();
  const asked = (question) => once(happens, `asked ${question}`);
  return asked('b').then(() => ({ journal, steps, news, replay, answer, asked }));
}

test('steps that finish during a replay are delivered in the order that they finished', async () => {
  const { steps, news, replay, answer } = await liveRun();
  const script = replay();
  script.ask('a');
  await new Promise(setImmediate);
  await answer('a');
  await steps.perform({ key: await answer('b') });
  script.ask('b');
  expect([await script.wait(), await script.wait()]).toEqual(['a', 'b']);
  expect(news).toEqual(['a', 'b']);
});

test('a step that is retried just as it finishes is run again', async () => {
  const { journal, replay, answer, asked } = await liveRun();
  journal.reopen(await answer('a', 'stale'));
  asked('a').then(() => answer('a', 'fresh'));
  const script = replay();
  script.ask('a');
  expect(await script.wait()).toBe('fresh');
});
