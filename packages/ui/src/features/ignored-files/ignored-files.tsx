import type { IgnoredFile, Run } from '@zsw/core/contract';
import { useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { Page } from '../../components/layout.tsx';
import { Loaded, Note } from '../../components/states.tsx';
import { call, shell } from '../../host/bridge.ts';
import { useQuery } from '../../host/use-query.ts';
import { formatBytes } from '../../i18n/format.ts';
import { toast } from '../../state/toasts.ts';
import { t } from './messages.ts';

const PAGE = 200;
const NAMED = 10;
const SHOWN_BYTES = 100_000;

function Content({ run, file }: { run: Run; file: IgnoredFile }) {
  return (
    <Loaded from={useQuery('ignored.read', { id: run.id, path: file.path }, run.endedAt)}>
      {({ base64 }) => {
        const bytes = Uint8Array.from(atob(base64).slice(0, SHOWN_BYTES), (byte) => byte.charCodeAt(0));
        if (bytes.includes(0)) return <p className="px-3 pb-2 text-dim">{t('binary')}</p>;
        return (
          <>
            <pre className="mono verbatim border-t px-3 py-2">{new TextDecoder().decode(bytes)}</pre>
            {file.size > SHOWN_BYTES && <p className="px-3 pb-2 text-dim">{t('cut')}</p>}
          </>
        );
      }}
    </Loaded>
  );
}

function FileRow({ run, file }: { run: Run; file: IgnoredFile }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="cursor-pointer px-3 py-2">
        <span className="mono break-all">{file.path}</span>
        <span className="float-right text-dim tabular-nums">{formatBytes(file.size)}</span>
      </summary>
      {isOpen && <Content run={run} file={file} />}
    </details>
  );
}

/** The files that a run made and git ignores. */
export default function IgnoredFiles({ run }: { run: Run }) {
  const [inTheWay, setInTheWay] = useState<string[]>([]);
  const [shown, setShown] = useState(PAGE);

  async function copyTo(directory?: string): Promise<void> {
    const result = await call('ignored.copy', { id: run.id, directory });
    const count = result.copied.length + result.same.length;
    setInTheWay(result.inTheWay);
    if (count > 0) toast(t('copied', { count, directory: result.directory }));
  }
  async function copyToFolder(): Promise<void> {
    const directory = await shell.pickDirectory();
    if (directory) await copyTo(directory);
  }

  const paths = inTheWay.slice(0, NAMED).join(', ') + (inTheWay.length > NAMED ? ', …' : '');
  return (
    <Loaded from={useQuery('ignored.list', { id: run.id }, `${run.endedAt} ${run.ignoredFiles}`)}>
      {(files) => (
        <Page narrow>
          <div className="flex items-center gap-2">
            <p className="grow text-dim">{t('hint')}</p>
            <ActionButton action={copyToFolder}>{t('toFolder')}</ActionButton>
            <ActionButton variant="primary" action={() => copyTo()}>
              {t('toCheckout')}
            </ActionButton>
          </div>
          {paths && <Note level="warning" title={t('inTheWay', { paths })} hint={t('inTheWayHint')} />}
          <div className="card divide-y">
            {files.slice(0, shown).map((file) => (
              <FileRow key={file.path} run={run} file={file} />
            ))}
          </div>
          {files.length > shown && (
            <Button onClick={() => setShown(shown + PAGE)}>
              {t('more', { count: Math.min(PAGE, files.length - shown) })}
            </Button>
          )}
        </Page>
      )}
    </Loaded>
  );
}
