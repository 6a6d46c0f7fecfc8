import type { Approvals, Trust } from '../../access/index.ts';
import type { accessCalls } from '../../contract/index.ts';
import { projectOf, resolveDirectory } from '../../system/project.ts';
import type { Handlers } from '../services.ts';

export const accessHandlers = (services: { approvals: Approvals; trust: Trust }): Handlers<typeof accessCalls> => ({
  'access.answer': ({ id, requestId, answer }) => services.approvals.answer(id, requestId, answer),
  'access.inspect': ({ cwd }) => services.trust.inspect(resolveDirectory(cwd)),
  'access.trust': ({ cwd }) => services.trust.trust(resolveDirectory(cwd)),
  'access.revoke': ({ cwd }) => services.trust.revoke(resolveDirectory(cwd)),
  'access.permissions': ({ cwd }) => services.approvals.standing.list(projectOf(resolveDirectory(cwd))),
  'access.grant': ({ cwd, ...reach }) =>
    services.approvals.standing.grantAhead(projectOf(resolveDirectory(cwd)), reach),
  'access.revokePermission': ({ cwd, permissionId }) =>
    services.approvals.standing.revoke(projectOf(resolveDirectory(cwd)), permissionId),
});
