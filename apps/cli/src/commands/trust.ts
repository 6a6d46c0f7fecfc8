import { Option } from '@commander-js/extra-typings';
import type { PackageDetails, TrustReport } from '@zsw/core/contract';
import { command } from '../arguments/command.ts';
import { nameOrPath, projectDirectory } from '../arguments/input.ts';
import { cwdOption } from '../arguments/options.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';
import { bullet, describeTrust } from '../workflows/packages.ts';

const STATES: Record<TrustReport['state'], string> = {
  trusted: 'is trusted. That allows:',
  changed: 'has changed since you trusted it. Trusting it again would allow:',
  untrusted: 'is not trusted. Trusting it would allow:',
};

const KINDS: Record<TrustReport['allows'][number]['kind'], string> = {
  setup: 'its set-up command',
  check: 'its check command',
  dev: 'its dev command',
  artifactRoot: 'run folders outside it',
  'engine-settings': 'its engine settings and extensions, outside the sandbox',
  scripts: 'its Node workflow scripts, outside the sandbox',
};

const NOTHING_YET = 'its skills and prompts for engines, and any Node workflow script that you name by its path';

function describe({ project, state, allows, changed, grants }: TrustReport): string[] {
  const allowed = allows.map(({ kind, subject }) => `${KINDS[kind]}: ${subject}`);
  return [
    `${project} ${STATES[state]}`,
    ...(allowed.length > 0 ? allowed : [NOTHING_YET]).map(bullet),
    ...(changed.length > 0 ? ['New or changed:', ...changed.map(bullet)] : []),
    ...(grants.length > 0 ? ['Always allowed in this project:', ...grants.map(bullet)] : []),
  ];
}

const isProjectsOwn = ({ source, trust, problems }: PackageDetails): boolean =>
  source.startsWith('workspace-') && trust !== 'not-needed' && problems.every(({ needsShared }) => needsShared);

export const trustCommand = command('trust', "Let this repository's own commands, extensions and scripts run", [
  'zsw trust --show',
  'zsw trust',
  'zsw trust --package blog-post',
])
  .addOption(cwdOption())
  .addOption(new Option('--show', 'only print what trusting allows').conflicts('revoke'))
  .option('--revoke', 'take back the trust, and every standing permission in the project')
  .option('--package <name|folder>', "only this package's hooks, plugins and checks, wherever it is installed")
  .action(async ({ show, revoke, package: named, ...options }) => {
    const cwd = projectDirectory(options);
    const action = show ? 'inspect' : revoke ? 'revoke' : 'trust';
    if (named) {
      const details = await call(`packages.${action}`, { cwd, workflow: nameOrPath(named) });
      return print({ ...details, trusted: details.trust === 'trusted' }, () => describeTrust(details));
    }
    const report = await call(`access.${action}`, { cwd });
    const own = (await call('packages.list', { cwd })).filter(isProjectsOwn);
    const packages = await Promise.all(own.map(({ folder }) => call(`packages.${action}`, { cwd, workflow: folder })));
    await print({ ...report, trusted: report.state === 'trusted', packages }, () => [
      ...describe(report),
      ...packages.flatMap(describeTrust),
    ]);
  });
