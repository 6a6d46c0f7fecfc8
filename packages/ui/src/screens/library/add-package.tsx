import type { AddedPackage, Destination } from '@zsw/core/contract';
import { useState } from 'react';
import { ActionButton, Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { TextField } from '../../components/fields.tsx';
import { Facts } from '../../components/layout.tsx';
import { FailureNote } from '../../components/states.tsx';
import { t as tPackages } from '../../features/packages/messages.ts';
import { accessOf, Dependencies, Programs } from '../../features/packages/package-parts.tsx';
import { call, shell } from '../../host/bridge.ts';
import { useSubmission } from '../../host/use-submission.ts';
import { DestinationField } from './destination.tsx';
import { t } from './messages.ts';
import { showWorkflow } from './selection.ts';

/** Shows what a package asks for, and only then offers to install it. */
export function AddPackage({ cwd, onClose }: { cwd: string; onClose(): void }) {
  const [source, setSource] = useState('');
  const [path, setPath] = useState('');
  const [to, setTo] = useState<Destination>('project');
  const [seen, setSeen] = useState<{ of: string; preview: AddedPackage }>();
  const typed = JSON.stringify([source, path]);
  const preview = seen?.of === typed ? seen.preview : undefined;

  const { submit, isPending, failure } = useSubmission(async () => {
    const request = { cwd, source, path: path.trim() || undefined, to };
    if (!preview) return setSeen({ of: typed, preview: await call('authoring.add', { ...request, dryRun: true }) });
    // The commit that was shown, even if the branch has moved since.
    const pinned = preview.commit ? `${source.trim().split('#')[0]}#${preview.commit}` : source;
    showWorkflow((await call('authoring.add', { ...request, source: pinned })).package.name);
    onClose();
  });

  return (
    <Dialog title={t('addPackage')} onClose={onClose}>
      <form onSubmit={submit} className="flex flex-col gap-4">
        <TextField required label={t('origin')} hint={t('originHint')} value={source} onChange={setSource}>
          <ActionButton className="h-8" action={async () => setSource((await shell.pickDirectory()) ?? source)}>
            {t('browse')}
          </ActionButton>
        </TextField>
        <TextField label={t('innerPath')} value={path} onChange={setPath} />
        {preview && <Asks preview={preview} />}
        <FailureNote failure={failure} />
        <div className="flex items-center justify-between">
          <DestinationField value={to} onChange={setTo} />
          <Button type="submit" variant="primary" aria-busy={isPending}>
            {t(preview ? 'install' : 'inspect')}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function Asks({ preview: { package: details, commit } }: { preview: AddedPackage }) {
  const { name, version, description, programs, dependencies, folder } = details;
  return (
    <div className="flex flex-col gap-4 border-t pt-4">
      <Facts
        facts={[
          [t('name'), name],
          [t('description'), description],
          [t('version'), version],
          [t('commit'), commit?.slice(0, 12)],
          [t('access'), accessOf(details)],
        ]}
      />
      <Programs programs={programs} />
      <Dependencies
        title={t('fromOutside')}
        folder={folder}
        dependencies={dependencies.filter(({ source }) => source !== 'local')}
      />
      <p className="text-dim">{programs.length > 0 ? t('installHint') : tPackages('trust-not-needed')}</p>
    </div>
  );
}
