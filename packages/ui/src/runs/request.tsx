import type { Answer, ApprovalRequest, Run } from '@zsw/core/contract';
import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import { ActionButton, Button } from '../components/button.tsx';
import { isEnter } from '../components/fields.tsx';
import { Menu } from '../components/menu.tsx';
import { revealHidden } from '../components/reveal-hidden.ts';
import { call } from '../host/bridge.ts';
import { useSubmission } from '../host/use-submission.ts';
import { hostWords } from '../i18n/host-wording.ts';
import { useDraft } from '../state/preferences.ts';
import { attempt } from '../state/toasts.ts';
import { AllowAlike } from './allow-alike.tsx';
import { t } from './messages.ts';

interface RequestProps {
  run: Run;
  request: ApprovalRequest;
}

const reply = ({ run, request }: RequestProps, answer: Answer) =>
  call('access.answer', { id: run.id, requestId: request.id, answer });

/** What is asked, in full, since that is what the user agrees to; and the ways to answer. */
export function Request(props: RequestProps) {
  const { kind, subject, reason } = props.request;
  return (
    <div className="flex min-w-0 flex-1 flex-wrap items-start justify-end gap-x-3 gap-y-1.5">
      <div className="verbatim min-w-0 flex-1 basis-64 py-1">
        {kind === 'question' || kind === 'sign-off' ? (
          hostWords(subject)
        ) : (
          <>
            <span className="text-dim">{t(`wants-${kind}`)}</span> <code className="mono">{revealHidden(subject)}</code>
          </>
        )}
        {reason && <p className="text-dim text-xs/5">{hostWords(reason)}</p>}
      </div>
      {kind === 'question' ? <AnswerBox {...props} /> : <Decision {...props} />}
    </div>
  );
}

function Decision(props: RequestProps) {
  const { request } = props;
  const [isWidening, setWidening] = useState(false);
  const by = (['prefix', 'folder'] as const).find((each) => request[each] !== undefined);
  const allow = (scope: 'once' | 'run' | 'project') => () => reply(props, { decision: 'allow', scope });
  return (
    <div className="flex gap-2">
      <ActionButton action={() => reply(props, { decision: 'deny' })}>{t('deny')}</ActionButton>
      {request.kind === 'sign-off' ? (
        <ActionButton variant="accent" action={allow('once')}>
          {t('approve')}
        </ActionButton>
      ) : (
        <div className="flex">
          <ActionButton variant="accent" className="rounded-r-none border-r-0" action={allow('once')}>
            {t('allowOnce')}
          </ActionButton>
          <Menu
            trigger={<Button variant="accent" icon={ChevronDown} label={t('allowMore')} className="rounded-l-none" />}
            items={[
              { label: t('allowRun'), action: allow('run') },
              { label: t('allowProject'), action: allow('project') },
              ...(by
                ? [{ label: `${t(`allowBy-${by}`)}…`, hint: request[by] ?? undefined, action: () => setWidening(true) }]
                : []),
            ]}
          />
        </div>
      )}
      {by && isWidening && (
        <AllowAlike
          request={request}
          by={by}
          reply={(answer) => reply(props, answer)}
          onClose={() => setWidening(false)}
        />
      )}
    </div>
  );
}

function AnswerBox(props: RequestProps) {
  const [text, setText] = useDraft(`answer ${props.run.id} ${props.request.id}`);
  const isBlank = text.trim() === '';
  const { submit, isPending } = useSubmission(() =>
    attempt(async () => {
      await reply(props, { decision: 'text', text });
      setText('');
    }),
  );
  return (
    <div className="flex w-80 max-w-full gap-2">
      <input
        aria-label={t('yourAnswer')}
        placeholder={t('yourAnswer')}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => isEnter(event) && !isBlank && submit()}
        className="control min-h-7! py-0!"
      />
      <Button variant="accent" disabled={isBlank} aria-busy={isPending} onClick={submit}>
        {t('answer')}
      </Button>
    </div>
  );
}

export function RunRequests({ run }: { run: Run }) {
  return run.requests.map((request) => (
    <div key={request.id} className="rounded-lg border border-attention/30 bg-attention/8 px-3 py-2">
      <Request run={run} request={request} />
    </div>
  ));
}
