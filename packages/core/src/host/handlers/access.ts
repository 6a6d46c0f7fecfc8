import type { Approvals, Trust } from '../../access/index.ts';
import type { accessCalls } from '../../contract/index.ts';
import { projectOf, resolveDirectory } from '../../system/project.ts';
import type { Handlers } from '../services.ts';

const projectAt = (cwd: string): string => projectOf(resolveDirectory(cwd));

export const accessHandlers = (services: { approvals: Approvals; trust: Trust }): Handlers<typeof accessCalls> => ({
  'access.answer': ({ id, requestId, answer }) => services.approvals.answer(id, requestId, answer),
  'access.inspect': ({ cwd }) => services.trust.inspect(projectAt(cwd)),
  'access.trust': ({ cwd }) => services.trust.trust(projectAt(cwd)),
  'access.revoke': ({ cwd }) => services.trust.revoke(projectAt(cwd)),
});
