import { join } from 'node:path';
import { HttpFailure } from '@zsw/scripted-model';
import { expect, test } from '../../support/app.ts';
import { inspect } from '../../support/inspect.ts';
import { driver } from '../../support/runs.ts';
import { button, field, goTo, write } from '../../support/screens.ts';

let isLoginExpired = true;
let refusals = 0;

function script({ messages }) {
  if (isLoginExpired && messages.some(({ text }) => text.includes('Nightly')))
    throw new HttpFailure(401, `The token has expired (request ${++refusals})`);
}

test.use({ worldOptions: { script } });

test('after 60 overnight runs in three repositories, what is blocked, failed and ready is in sight', async ({
  world,
  launch,
}) => {
  const host = driver(await world.connect(), world.repo);
  const repos = [world.repo, ...['billing', 'docs-site'].map((name) => world.home.createRepo(undefined, name))];
  const startMany = (count, name, task, options?) =>
    Promise.all(
      Array.from({ length: count }, (_, index) =>
        host.start(task(index), { slug: `${name}-${index + 1}`, cwd: repos[index % 3], ...options }),
      ),
    );
  const finished = await Promise.all([
    startMany(9, 'fix', (index) => write(`fix-${index}.txt`, 'Fixed\n'), { worktree: true }),
    startMany(7, 'explain', () => 'Explain the build'),
    startMany(2, 'broken', () => '«fail 400»'),
  ]);
  await host.call('runs.wait', { ids: finished.flat() });
  const asking = await startMany(2, 'deploy', () => write(join(world.home.path, 'elsewhere/deploy.txt'), 'x'));
  for (const id of asking) await host.recordWhere(id, ({ requests }) => requests.length > 0);
  const nightly = await startMany(40, 'nightly', () => 'Nightly audit');
  for (const id of nightly) await host.recordWhere(id, (run) => run.failure || run.waitingFor === 'answer');

  const { page } = await launch();
  const group = (name) => page.getByRole('region', { name });
  const rows = (name) => group(name).getByRole('listitem');
  await expect(rows('Blocked')).toHaveText([/^deploy-.*wants to write/, /^deploy-.*wants to write/]);
  await expect(rows('Failed or interrupted')).toHaveText([/^2 runs/, /^40 runs.*token has expired/]);
  await expect(group('Ready to review')).toContainText('Ready to review9');
  await expect(rows('Ready to review').first()).toContainText('Applies cleanly');
  await expect(page.getByRole('list', { name: 'Engines' })).toHaveText('pi: login refused');
  await inspect(page, 'overview');
  await expect(rows('Ready to review').first()).toBeInViewport();

  await goTo(page, 'Settings');
  await field(page, 'Language').selectOption('zh-CN');
  await page.keyboard.press('ControlOrMeta+1');
  await expect(rows('失败或中断').last()).toContainText(/登录已失效或密钥无效.*拒绝了.*token has expired.*请运行/);
  await expect(rows('受阻').first()).toContainText('它在此运行的目录之外。');
  await inspect(page, 'overview-in-chinese');

  isLoginExpired = false;
  await button(rows('失败或中断').last(), '全部继续').click();
  await expect(rows('失败或中断')).toHaveCount(1);
  const ended = await host.call('runs.wait', { ids: nightly });
  expect(new Set(ended.map(({ status }) => status))).toEqual(new Set(['closed']));
  await expect(page.getByRole('list', { name: '引擎' })).toHaveText('pi');
});
