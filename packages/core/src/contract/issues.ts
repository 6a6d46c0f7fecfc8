import type { z } from 'zod';

/** What is wrong with a value, naming each key: "task is empty; limit: Too big". */
export function describeIssues({ issues }: z.ZodError): string {
  const describe = ({ path, message }: z.core.$ZodIssue): string =>
    path.length === 0 ? message : `${path.join('.')}${message.startsWith('is ') ? '' : ':'} ${message}`;
  return issues.map(describe).join('; ');
}
