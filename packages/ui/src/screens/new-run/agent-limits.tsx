import type { EngineCapabilities } from '@zsw/core/contract';
import { useState } from 'react';
import { Switch, TextArea } from '../../components/fields.tsx';
import type { Form } from '../../features/run-form/draft.ts';
import { t } from './messages.ts';

/** A field that the engine cannot take is left out, unless it is filled: then it is sent, and has to be seen. */
export function AgentLimits({
  form: { draft, field, toggle },
  can,
}: {
  form: Form;
  can: EngineCapabilities | undefined;
}) {
  const isConversation = draft('conversation') === 'true';
  const hasNoTools = draft('noTools') === 'true';
  const isFilled = [draft('schema'), draft('allowTools'), draft('denyTools')].some(Boolean);
  const [startsOpen] = useState(isFilled || isConversation || hasNoTools);
  const canAllow = can?.toolLimits === 'allow and deny';
  return (
    <details className="col-span-3" open={startsOpen}>
      <summary className="w-fit cursor-pointer select-none font-medium text-dim hover:text-ink">{t('more')}</summary>
      <div className="grid grid-cols-2 gap-3 pt-3">
        {(canAllow || draft('allowTools')) && (
          <TextArea label={t('allowTools')} hint={t('onePerLine')} disabled={hasNoTools} {...field('allowTools')} />
        )}
        {(can?.toolLimits !== 'none' || draft('denyTools')) && (
          <TextArea label={t('denyTools')} hint={t('onePerLine')} {...field('denyTools')} />
        )}
        {(canAllow || hasNoTools) && <Switch label={t('noTools')} hint={t('noToolsHint')} {...toggle('noTools')} />}
        {(can?.resume || isConversation) && (
          <Switch label={t('conversation')} hint={t('conversationHint')} {...toggle('conversation')} />
        )}
        <TextArea label={t('schema')} hint={t('schemaHint')} className="col-span-2" {...field('schema')} />
      </div>
    </details>
  );
}
