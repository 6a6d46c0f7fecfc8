import { Button } from '../../components/button.tsx';
import { Section } from '../../components/layout.tsx';
import { Shortcut } from '../../components/shortcut.tsx';
import { navigate } from '../../state/route.ts';
import type { Board, Need } from '../../state/sort-board.ts';
import { Batched } from './batched.tsx';
import { LandHints } from './land-hints.tsx';
import { t } from './messages.ts';
import { NeedRow } from './need-row.tsx';

/** For each group, so that many of one kind do not hide the others. */
const ROWS_AT_FIRST = 4;

const GROUP_OF: Record<Need['type'], keyof typeof DOTS> = {
  request: 'blocked',
  budget: 'blocked',
  failure: 'failed',
  interrupted: 'failed',
  attempts: 'ready',
  patch: 'ready',
};

const DOTS = { blocked: 'bg-attention', failed: 'bg-bad', ready: 'bg-good' };

export function Needs({ needs, toReview }: Pick<Board, 'needs' | 'toReview'>) {
  const showsProject = new Set(needs.map(({ run }) => run.project)).size > 1;
  return (
    <Section title={t('needsYou')}>
      {[...Map.groupBy(needs, ({ type }) => GROUP_OF[type])].map(([group, own]) => (
        <section key={group} aria-label={t(group)} className="card flex flex-col *:[button]:m-1">
          <div className="flex h-9 items-center gap-2 border-b px-3">
            <span className={`mx-1 size-1.5 rounded-full ${DOTS[group]}`} />
            <h3 className="font-medium">{t(group)}</h3>
            <span className="flex-1 text-dim tabular-nums">{own.length}</span>
            {group === 'ready' && toReview.length > 1 && (
              <Button variant="quiet" className="-mr-2" onClick={() => navigate({ name: 'review' })}>
                {t('reviewAll')} <Shortcut keys="Mod+2" />
              </Button>
            )}
          </div>
          <Batched items={own} size={ROWS_AT_FIRST} className="divide-y not-last:border-b">
            {(need) => <NeedRow key={need.key} need={need} showsProject={showsProject} />}
          </Batched>
        </section>
      ))}
      <LandHints toReview={toReview} />
    </Section>
  );
}
