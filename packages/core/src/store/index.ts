import { mkdirSync } from 'node:fs';
import type { DataPaths } from '../system/paths.ts';
import { Database } from './database.ts';
import { Inbox } from './inbox.ts';
import { Journal } from './journal.ts';
import { RunLogs } from './run-logs.ts';
import { Runs } from './runs.ts';
import { Search } from './search.ts';
import { SettingsStore } from './settings.ts';
import { Spending } from './spending.ts';

/** Everything in the data folder. */
export interface Store {
  paths: DataPaths;
  settings: SettingsStore;
  database: Database;
  journal: Journal;
  runs: Runs;
  inbox: Inbox;
  search: Search;
  spending: Spending;
  logs: RunLogs;
}

export function openStore(paths: DataPaths, env: NodeJS.ProcessEnv): Store {
  for (const folder of [paths.outputs, paths.runs, paths.worktrees, paths.workspaces])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  const database = new Database(paths.database);
  const journal = new Journal(database);
  return {
    paths,
    settings: new SettingsStore(paths.settings, env),
    database,
    journal,
    runs: new Runs(database, journal),
    inbox: new Inbox(database),
    search: new Search(database),
    spending: new Spending(database),
    logs: new RunLogs(paths),
  };
}
