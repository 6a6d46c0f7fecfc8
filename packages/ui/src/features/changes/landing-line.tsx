import type { Landing } from '@zsw/core/contract';
import { GitMerge, X } from 'lucide-react';
import { ActionButton, Button } from '../../components/button.tsx';
import { joinFacts, lastSegment } from '../../i18n/format.ts';
import { describeLanding, dismissLanding, showLanding, useLandings } from './landings.ts';
import { t } from './messages.ts';

/** The way back to a landing, and to its Undo all. */
export function LandingLine({ landing }: { landing: Landing }) {
  return (
    <div className="flex items-center gap-2 rounded-lg border border-dashed px-3 py-2">
      <GitMerge className="text-dim" />
      <p className="flex-1 text-dim">{joinFacts(lastSegment(landing.subject), describeLanding(landing))}</p>
      <Button onClick={() => showLanding(landing.subject)}>{t('showLanding')}</Button>
      {!landing.isRunning && (
        <ActionButton variant="quiet" icon={X} label={t('dismissLanding')} action={() => dismissLanding(landing)} />
      )}
    </div>
  );
}

export function LandingLines() {
  return Object.values(useLandings()).map(
    (landing) => landing && !landing.isDryRun && <LandingLine key={landing.subject} landing={landing} />,
  );
}
