import type { AgentListing, Listing, WorkflowListing } from '@zsw/core/contract';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from '../../components/button.tsx';
import { Facts, Page } from '../../components/layout.tsx';
import { Path } from '../../components/path.tsx';
import { Note } from '../../components/states.tsx';
import { Inputs, Problems } from '../../features/packages/rows.tsx';
import { describeSource } from '../../features/packages/source.ts';
import { openNewRun } from '../../features/run-form/draft.ts';
import { useQuery } from '../../host/use-query.ts';
import { t } from './messages.ts';

interface EntryProps {
  listing: Listing;
  startsAs?: 'agent' | 'workflow';
  facts?: ComponentProps<typeof Facts>['facts'];
  children?: ReactNode;
}

export function Entry({
  listing: { name, description, source, file, error, shadows },
  startsAs,
  facts = [],
  children,
}: EntryProps) {
  return (
    <Page narrow>
      <div className="flex flex-col gap-1.5">
        <div className="flex h-7 items-center justify-between gap-3">
          <h2 className="truncate font-semibold text-[15px]">{name}</h2>
          {startsAs && !error && (
            <Button variant="primary" onClick={() => openNewRun(startsAs, name)}>
              {t('use')}
            </Button>
          )}
        </div>
        <p className="verbatim text-dim">{description}</p>
      </div>
      {error && <Note level="error" title={t('broken')} hint={error} />}
      <Facts
        facts={[
          ...facts,
          [t('source'), describeSource(source)],
          [t('file'), <Path key="file" path={file} />],
          [t('shadows'), shadows.length > 0 && <code className="mono">{shadows.join('\n')}</code>],
        ]}
      />
      {children}
    </Page>
  );
}

export function AgentEntry({ listing }: { listing: AgentListing }) {
  const { when, model, tools, disallowedTools, warnings, error } = listing;
  return (
    <Entry
      listing={listing}
      startsAs="agent"
      facts={[
        [t('when'), when],
        [t('model'), model],
        [t('tools'), !error && (tools ? tools.join(', ') || t('noTools') : t('allTools'))],
        [t('deniedTools'), disallowedTools.join(', ')],
      ]}
    >
      {warnings.map((warning) => (
        <Note key={warning} level="warning" title={warning} />
      ))}
    </Entry>
  );
}

export function WorkflowEntry({ listing }: { listing: WorkflowListing }) {
  const lint = useQuery('library.lint', listing.error ? null : { file: listing.file }).data;
  return (
    <Entry
      listing={listing}
      startsAs="workflow"
      facts={[
        [t('when'), listing.whenToUse],
        [t('phases'), listing.phases.map(({ title }) => title).join(' → ')],
      ]}
    >
      <Problems level="error" problems={lint?.errors} />
      <Problems level="warning" problems={lint?.warnings} />
      <Inputs inputs={listing.inputs} />
    </Entry>
  );
}
