import { resolve } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import type { StandingPermission } from '@zsw/core/contract';
import { command } from '../arguments/command.ts';
import { projectDirectory } from '../arguments/input.ts';
import { cwdOption } from '../arguments/options.ts';
import { directory } from '../arguments/values.ts';
import { call } from '../host.ts';
import { print } from '../output/index.ts';

const KINDS: Record<StandingPermission['kind'], string> = {
  read: 'read',
  write: 'write',
  network: 'connect to',
  command: 'run outside the sandbox:',
  prefix: 'run outside the sandbox what starts with:',
  'any-command': 'run any command while there is no sandbox, with the access',
  tool: 'use the tool',
};

/** In full, not in a table that would cut it. The margin keeps a command's own lines from passing for ours. */
const describe = ({ id, kind, subject, run }: StandingPermission): string =>
  `${id}  ${run ? run.id : 'every run'} may ${KINDS[kind]} ${subject.replaceAll('\n', '\n  | ')}`;

export const permissionsCommand = command('permissions', 'List what you have allowed for this project and its runs', [
  'zsw permissions',
  'zsw permissions --revoke 9f3c21aa',
  'zsw permissions --allow-network localhost:5432',
])
  .addOption(cwdOption())
  .addOption(
    new Option('--revoke <id>', 'take one back, so that it is asked again').conflicts(['allowNetwork', 'allowWrite']),
  )
  .addOption(new Option('--allow-network <host:port>', 'let every run connect there').conflicts('allowWrite'))
  .addOption(new Option('--allow-write <dir>', 'let every run write there').argParser(directory))
  .action(async ({ revoke: permissionId, allowNetwork, allowWrite, ...options }) => {
    const cwd = projectDirectory(options);
    const subject = allowWrite ? resolve(allowWrite) : allowNetwork;
    if (subject !== undefined) {
      const granted = await call('access.grant', { cwd, kind: allowWrite ? 'write' : 'network', subject });
      return print(granted, () => describe(granted));
    }
    if (permissionId !== undefined) {
      const revoked = await call('access.revokePermission', { cwd, permissionId });
      return print(revoked, () => `Taken back: ${describe(revoked)}`);
    }
    const all = await call('access.permissions', { cwd });
    await print(all, () => (all.length > 0 ? all.map(describe) : 'There are no standing permissions in this project.'));
  });
