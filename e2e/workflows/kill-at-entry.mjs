// Preloaded into a host. Once a run is under way, it kills the host in place of journal entry number KILL_AT_ENTRY.
import { StatementSync } from 'node:sqlite';

const { run } = StatementSync.prototype;
let entries = null;

StatementSync.prototype.run = function (...values) {
  if (this.sourceSQL.startsWith('INSERT INTO journal')) {
    if (entries !== null && ++entries === Number(process.env.KILL_AT_ENTRY)) process.kill(process.pid, 'SIGKILL');
    if (values.at(-1) === '"running"') entries ??= 0;
  }
  return run.apply(this, values);
};
