import type { PackageDependency, PackageDetails } from '@zsw/core/contract';
import { Badge } from '../../components/badge.tsx';
import { ActionButton } from '../../components/button.tsx';
import { revealHidden } from '../../components/reveal-hidden.ts';
import { Note } from '../../components/states.tsx';
import { call } from '../../host/bridge.ts';
import { refreshQueries } from '../../host/use-query.ts';
import { t as tRuns } from '../../runs/messages.ts';
import { t } from './messages.ts';
import { Row, Rows, shortened } from './rows.tsx';
import { describeSource } from './source.ts';

export const accessOf = ({ access }: Pick<PackageDetails, 'access'>): string =>
  access ? tRuns(`access-${access}`) : t('accessOfRun');

export function Programs({ programs }: Pick<PackageDetails, 'programs'>) {
  return (
    <Rows title={t('programs')}>
      {programs.map(({ kind, name, command }) => (
        <Row
          key={`${kind} ${name} ${command}`}
          name={name}
          detail={<code className="mono">{revealHidden(command)}</code>}
        >
          <Badge>{t(`program-${kind}`)}</Badge>
          {kind === 'plugin' && <Badge tone="attention">{t('unsandboxed')}</Badge>}
        </Row>
      ))}
    </Rows>
  );
}

interface DependenciesProps {
  title: string;
  dependencies: PackageDependency[];
  /** Paths within this are shortened. */
  folder: string;
}

export function Dependencies({ title, dependencies, folder }: DependenciesProps) {
  return (
    <Rows title={title}>
      {dependencies.map(({ kind, name, source, location }) => (
        <Row
          key={`${kind} ${name}`}
          name={name}
          detail={
            location &&
            shortened(location, folder) !== name && <code className="mono">{shortened(location, folder)}</code>
          }
        >
          {source ? <Badge>{describeSource(source)}</Badge> : <Badge tone="attention">{t('missing')}</Badge>}
        </Row>
      ))}
    </Rows>
  );
}

export const lacksTrust = ({ trust }: PackageDetails): boolean => trust === 'untrusted' || trust === 'changed';

/** The programs come first, so that they are read before they are trusted. */
export function ProgramsAndTrust({ cwd, details }: { cwd: string; details: PackageDetails }) {
  const { programs, file, trust } = details;
  const change = (name: 'packages.trust' | 'packages.revoke') => () =>
    call(name, { cwd, workflow: file }).finally(refreshQueries);
  return (
    <>
      <Programs programs={programs} />
      {trust === 'trusted' && (
        <Note level="info" title={t('trust-trusted')}>
          <ActionButton action={change('packages.revoke')}>{t('revoke')}</ActionButton>
        </Note>
      )}
      {lacksTrust(details) && (
        <Note level="warning" title={t(`trust-${trust}`)} hint={t('trustHint')}>
          <ActionButton variant="accent" action={change('packages.trust')}>
            {t('trustPackage')}
          </ActionButton>
        </Note>
      )}
    </>
  );
}
