import type { PackageDetails, PackageEntry, WorkflowListing } from '@zsw/core/contract';
import { Button } from '../../components/button.tsx';
import { Section } from '../../components/layout.tsx';
import { Loaded } from '../../components/states.tsx';
import { t as tPackages } from '../../features/packages/messages.ts';
import { accessOf, Dependencies, ProgramsAndTrust } from '../../features/packages/package-parts.tsx';
import { PhaseList } from '../../features/packages/phase-list.tsx';
import { Inputs, Problems, Row, Rows } from '../../features/packages/rows.tsx';
import { openNewRun } from '../../features/run-form/draft.ts';
import { useQuery } from '../../host/use-query.ts';
import { Entry } from './entries.tsx';
import { t } from './messages.ts';

const DEPENDENCY_TITLES = [
  ['agent', 'agents'],
  ['skill', 'skills'],
  ['knowledge', 'knowledge'],
] as const;

export function Package({ cwd, listing }: { cwd: string; listing: WorkflowListing }) {
  return (
    <Loaded from={useQuery('packages.inspect', { cwd, workflow: listing.file })}>
      {(details) => <Whole cwd={cwd} listing={listing} details={details} />}
    </Loaded>
  );
}

function Whole({ cwd, listing, details }: { cwd: string; listing: WorkflowListing; details: PackageDetails }) {
  const { version, entries, dependencies, folder, problems, trust, lessons } = details;
  const [main, ...commands] = entries;
  const isSound = problems.length === 0;
  return (
    <Entry
      // Its problems say the same, each with its place.
      listing={isSound ? listing : { ...listing, error: null }}
      startsAs={isSound ? 'workflow' : undefined}
      facts={[
        [t('when'), listing.whenToUse],
        [t('version'), version],
        [t('access'), isSound && accessOf(details)],
        [t('trust'), isSound && tPackages(`trust-${trust}`)],
        [t('script'), main?.script],
        [t('lessons'), lessons && t('lessonsGoTo', { file: lessons })],
      ]}
    >
      <Problems level="error" problems={problems} folder={folder} />
      {main && <Inputs inputs={main.inputs} />}
      {main && main.phases.length > 0 && (
        <Section title={t('phases')}>
          <PhaseList phases={main.phases} />
        </Section>
      )}
      <Rows title={t('commands')}>
        {commands.map((command) => (
          <Command key={command.workflow} command={command} />
        ))}
      </Rows>
      {DEPENDENCY_TITLES.map(([kind, title]) => (
        <Dependencies
          key={kind}
          title={t(title)}
          folder={folder}
          dependencies={dependencies.filter((each) => each.kind === kind)}
        />
      ))}
      <ProgramsAndTrust cwd={cwd} details={details} />
    </Entry>
  );
}

function Command({ command: { workflow, description, phases, script } }: { command: PackageEntry }) {
  return (
    <Row name={workflow} detail={description}>
      <span className="flex-1 truncate text-dim text-xs">{script ?? phases.map(({ name }) => name).join(' → ')}</span>
      <Button onClick={() => openNewRun('workflow', workflow)}>{t('use')}</Button>
    </Row>
  );
}
