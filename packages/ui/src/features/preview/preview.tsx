import type { Preview, PreviewState, Run } from '@zsw/core/contract';
import { isLive } from '@zsw/core/contract/status';
import clsx from 'clsx';
import { CircleStop, Globe } from 'lucide-react';
import { useRef, useState } from 'react';
import { ActionButton, Button, CopyButton } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { SelectField } from '../../components/fields.tsx';
import { Working } from '../../components/working.tsx';
import { call, desktop } from '../../host/bridge.ts';
import { refreshQueries, useQuery } from '../../host/use-query.ts';
import { useSubmission } from '../../host/use-submission.ts';
import { RunRequests } from '../../runs/request.tsx';
import { useEndOrNow } from '../../state/clock.ts';
import { CheckOutput } from '../changes/checks.tsx';
import { ProjectFailure } from '../trust/trust.tsx';
import { t } from './messages.ts';

/** Shown only for a run that has a server, or a way to start one. It opens the user's browser, never this page. */
export function PreviewButton({ run }: { run: Run }) {
  const [isShown, setShown] = useState(false);
  const [preview, setPreview] = useState<Preview>();
  const port = useRef<number>(undefined);
  const opening = useSubmission(async () => {
    setPreview(undefined);
    setShown(true);
    const opened = await call('previews.open', { id: run.id, port: port.current }).finally(refreshQueries);
    setPreview(opened);
    // In a browser the address may be another machine's, so the user opens it.
    if (!desktop) return;
    window.open(opened.url);
    if (opened.ports.length === 1) setShown(false);
  });
  // No event tells of a port that is opened, so it asks with the clock while one could be.
  const revision = useEndOrNow(isLive(run.status) || opening.isPending ? null : (run.endedAt ?? 0));
  const state = useQuery('previews.inspect', { id: run.id }, revision).data;

  function open(chosen?: number) {
    port.current = chosen;
    setShown(true);
    void opening.submit();
  }

  async function stop() {
    setShown(false);
    await call('previews.stop', { id: run.id }).finally(refreshQueries);
  }

  return (
    <>
      {state?.isAvailable && (
        <div className="flex">
          <Button
            icon={Globe}
            aria-busy={opening.isPending}
            className={clsx(state.url && 'rounded-r-none border-r-0')}
            onClick={() => open()}
          >
            {t('preview')}
          </Button>
          {state.url && (
            <ActionButton icon={CircleStop} label={t('stopPreview')} className="rounded-l-none" action={stop} />
          )}
        </div>
      )}
      {isShown && (
        <Dialog title={t('previewOf', { name: run.slug })} onClose={() => setShown(false)}>
          {opening.isPending && <Starting run={run} state={state} />}
          {opening.failure && <ProjectFailure failure={opening.failure} cwd={run.project} />}
          {preview && <Address preview={preview} onPort={open} />}
          <div className="flex justify-end gap-2 empty:hidden">
            {opening.failure && <Button onClick={() => open()}>{t('tryAgain')}</Button>}
            {state?.url && <ActionButton action={stop}>{t('stopPreview')}</ActionButton>}
          </div>
        </Dialog>
      )}
    </>
  );
}

function Starting({ run, state }: { run: Run; state: PreviewState | undefined }) {
  return (
    <>
      <Working text={t(state?.progress?.stage ?? 'running')} />
      <RunRequests run={run} />
      <CheckOutput text={state?.progress?.output} />
    </>
  );
}

function Address({ preview: { url, port, ports }, onPort }: { preview: Preview; onPort(port: number): void }) {
  const local = new URL(url).port;
  const tunnel = `ssh -N -L ${local}:127.0.0.1:${local} my-server`;
  return (
    <>
      <a href={url} target="_blank" rel="noreferrer" className="mono self-start text-accent underline">
        {url}
      </a>
      {!desktop && (
        <div>
          <p className="text-dim">{t('elsewhere')}</p>
          <div className="flex items-center justify-between gap-2">
            <code className="mono">{tunnel}</code>
            <CopyButton text={tunnel} />
          </div>
        </div>
      )}
      {ports.length > 1 && (
        <SelectField
          label={t('port')}
          value={String(port)}
          onChange={(chosen) => onPort(Number(chosen))}
          options={ports.map((each) => [String(each), String(each)])}
        />
      )}
    </>
  );
}
