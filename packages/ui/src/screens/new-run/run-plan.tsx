import type { WorkflowListing } from '@zsw/core/contract';
import { Facts, Section } from '../../components/layout.tsx';
import { FailureNote } from '../../components/states.tsx';
import { lacksTrust, ProgramsAndTrust } from '../../features/packages/package-parts.tsx';
import { PhaseList } from '../../features/packages/phase-list.tsx';
import { Problems } from '../../features/packages/rows.tsx';
import { type Draft, missingInputs } from '../../features/run-form/request.ts';
import { useQuery } from '../../host/use-query.ts';
import { t } from './messages.ts';
import { asLabel } from './workflow-fields.tsx';

/** What a start would set going, and what it still lacks. */
export function RunPlan({ cwd, draft, workflow }: { cwd: string; draft: Draft; workflow: WorkflowListing }) {
  const { name, file, dialect, phases: titles } = workflow;
  const { data: details, failure } = useQuery(
    'packages.inspect',
    dialect === 'package' ? { cwd, workflow: file } : null,
  );
  const lint = useQuery('library.lint', dialect === 'package' ? null : { file }).data;
  const phases = details?.entries.find((entry) => entry.workflow === name)?.phases ?? [];
  const first =
    phases.length > 0
      ? phases.flatMap((phase) => (phase.needs.length === 0 ? phase.name : [])).join(', ')
      : titles[0]?.title;
  const missing = missingInputs(draft, workflow).map(asLabel).join(', ');
  const isUntrusted = details && lacksTrust(details);

  return (
    <Section title={t('plan')}>
      <div className="flex flex-col gap-3">
        <FailureNote failure={failure} />
        <Problems level="error" problems={details?.problems ?? lint?.errors} folder={details?.folder} />
        <Problems level="warning" problems={lint?.warnings} />
        {phases.length > 0 && <PhaseList phases={phases} />}
        <Facts
          facts={[
            [t('phases'), phases.length === 0 && titles.map(({ title }) => title).join(' → ')],
            [t('missing'), missing && <span className="text-attention">{missing}</span>],
            [t('next'), missing ? t('nextInputs') : isUntrusted ? t('nextTrust') : first && t('nextStart', { first })],
            [t('runFolder'), details && t('runFolderIn', { folder: details.runsFolder })],
            [t('control'), t('controlHint')],
          ]}
        />
        {isUntrusted && <ProgramsAndTrust cwd={cwd} details={details} />}
      </div>
    </Section>
  );
}
