const runTables = `
  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    record TEXT NOT NULL,
    parent_id TEXT AS (record ->> 'parentId') STORED,
    kind TEXT AS (record ->> 'kind') STORED,
    status TEXT AS (record ->> 'status') STORED,
    project TEXT AS (record ->> 'project') STORED,
    engine TEXT AS (record ->> 'engine') STORED,
    attempt_group TEXT AS (record ->> 'attemptGroup') STORED,
    started_at INTEGER AS (record ->> 'startedAt') STORED,
    on_board INTEGER AS (
      status IN ('created', 'running')
      OR record ->> 'console' IS NOT NULL
      OR parent_id IS NULL AND (
        record ->> '$.patch.state' IS 'pending'
        OR NOT record ->> 'dismissed' AND (status = 'idle' OR record ->> 'failure' IS NOT NULL)
      )
    ) STORED
  ) STRICT;
  CREATE INDEX runs_by_age ON runs (parent_id, started_at, seq, kind, status, engine, project);
  CREATE INDEX runs_by_attempt_group ON runs (attempt_group) WHERE attempt_group IS NOT NULL;
  CREATE INDEX runs_on_board ON runs (started_at) WHERE on_board;

  -- What is too large to rewrite with every change of a record.
  CREATE TABLE run_fields (
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (run_id, name)
  ) STRICT;

  CREATE TABLE journal (
    seq INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL
  ) STRICT;
  CREATE INDEX journal_by_run ON journal (run_id, type);

  -- Messages that an agent has not yet seen.
  CREATE TABLE inbox (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX inbox_by_run ON inbox (run_id);
`;

const searchTables = `
  CREATE TABLE search_texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    slot TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (run_id, slot)
  ) STRICT;
  CREATE VIRTUAL TABLE search_index USING fts5 (words, content = '', contentless_delete = 1);
  CREATE TRIGGER search_texts_deleted AFTER DELETE ON search_texts BEGIN
    DELETE FROM search_index WHERE rowid = old.id;
  END;
`;

const accessTables = `
  CREATE TABLE trusted_projects (project TEXT PRIMARY KEY, commands TEXT NOT NULL) STRICT;

  -- The holder is a project's path or a run's id.
  CREATE TABLE grants (holder TEXT NOT NULL, permission TEXT NOT NULL, UNIQUE (holder, permission)) STRICT;
  CREATE TRIGGER run_grants_deleted AFTER DELETE ON runs BEGIN
    DELETE FROM grants WHERE holder = old.id;
  END;

  -- What the sandbox has put on disk, for the next host to remove if this one is killed.
  CREATE TABLE sandbox_leftovers (path TEXT PRIMARY KEY, kind TEXT NOT NULL, content TEXT) STRICT;
`;

const patchTables = `
  CREATE TABLE worktrees (root TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

  -- Applies that have begun to write. Each names a file that holds what was there before.
  CREATE TABLE unfinished_writes (name TEXT PRIMARY KEY, root TEXT NOT NULL) STRICT;

  CREATE TABLE check_results (
    tree TEXT PRIMARY KEY,
    command TEXT NOT NULL,
    passed INTEGER NOT NULL,
    output TEXT NOT NULL
  ) STRICT;
`;

const spendingTable = `
  CREATE TABLE spending (
    day TEXT NOT NULL,
    project TEXT NOT NULL,
    model TEXT NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    total_tokens INTEGER NOT NULL,
    known_cost REAL NOT NULL,
    has_unknown_cost INTEGER NOT NULL,
    PRIMARY KEY (day, project, model)
  ) WITHOUT ROWID;

  -- Of the agents from before this table, only the day on which each started is known.
  INSERT INTO spending
  SELECT date(started_at / 1000, 'unixepoch', 'localtime'), project, coalesce(record ->> 'model', engine),
    sum(record ->> '$.usage.inputTokens'), sum(record ->> '$.usage.outputTokens'), sum(record ->> '$.usage.totalTokens'),
    total(record ->> '$.usage.cost'), max(record ->> '$.usage.cost' IS NULL)
  FROM runs
  WHERE kind = 'agent' AND record ->> '$.usage.totalTokens' > 0
    AND NOT EXISTS (SELECT 1 FROM run_fields WHERE run_id = runs.id AND name = 'imported')
  GROUP BY 1, 2, 3;
`;

const trustByName = `
  UPDATE trusted_projects
  SET commands = (SELECT json_group_object(value ->> 'kind', value ->> 'subject') FROM json_each(commands))
  WHERE json_type(commands) = 'array';
`;

const privateRepositories = `
  -- What 2.3 left in users' repositories. A row goes once that has been moved out.
  ALTER TABLE worktrees RENAME TO linked_worktrees;
  CREATE TABLE shared_pins (run_id TEXT PRIMARY KEY, common_dir TEXT NOT NULL) STRICT;
  INSERT INTO shared_pins
  SELECT run_id, value ->> '$.project.commonDir' FROM run_fields
  WHERE name = 'patch' AND value ->> '$.project.commonDir' IS NOT NULL;

  CREATE TABLE worktrees (root TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
`;

const landingTables = `
  CREATE TABLE checks_by_command (
    tree TEXT NOT NULL,
    command TEXT NOT NULL,
    passed INTEGER NOT NULL,
    output TEXT NOT NULL,
    UNIQUE (tree, command)
  ) STRICT;
  INSERT INTO checks_by_command SELECT * FROM check_results ORDER BY rowid;
  DROP TABLE check_results;
  ALTER TABLE checks_by_command RENAME TO check_results;

  CREATE TABLE landings (subject TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
  CREATE TRIGGER landed_runs_deleted AFTER DELETE ON runs BEGIN
    DELETE FROM landings WHERE instr(record, old.id)
      AND NOT EXISTS (SELECT 1 FROM json_each(landings.record, '$.ids') AS patch JOIN runs ON runs.id = patch.value);
  END;
`;

const ledgerTable = `
  -- A row outlives its run, so that what it replaced can still be had.
  CREATE TABLE ledger (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    entry INTEGER NOT NULL,
    record TEXT NOT NULL,
    run_id TEXT AS (record ->> 'runId') STORED
  ) STRICT;
  CREATE INDEX ledger_by_entry ON ledger (entry);
  CREATE INDEX ledger_by_run ON ledger (run_id);

  -- 2.3 kept neither the time of an apply, nor which patches landed together.
  INSERT INTO ledger (entry, record)
  SELECT 0, json_set(
    application.value,
    '$.runId', run_id,
    '$.at', coalesce(runs.record ->> 'endedAt', started_at),
    '$.tips', json_array(field.value ->> '$.base.head'),
    '$.isNested', json(iif(field.value ->> '$.checkout.root' = field.value ->> '$.project.root', 'false', 'true'))
  )
  FROM run_fields AS field JOIN runs ON runs.id = run_id, json_each(field.value, '$.applications') AS application
  WHERE name = 'patch' ORDER BY runs.seq, application.key;
  UPDATE ledger SET entry = seq;
  UPDATE run_fields SET value = json_set(value, '$.carried', value ->> 'applied')
  WHERE name = 'patch' AND value ->> 'applied' != value ->> '$.base.tree';
  UPDATE run_fields SET value = json_set(value, '$.commit.result', value ->> 'branched')
  WHERE name = 'patch' AND value ->> 'branched' IS NOT NULL;
  UPDATE runs SET record = json_set(record, '$.patch.partlyApplied', json('true'))
  WHERE record ->> '$.patch.state' IN ('pending', 'discarded')
    AND id IN (SELECT run_id FROM run_fields WHERE name = 'patch' AND value ->> 'carried' IS NOT NULL);
  UPDATE run_fields SET value = json_remove(value, '$.applications') WHERE name = 'patch';

  CREATE INDEX agents_to_review ON runs (started_at) WHERE parent_id IS NOT NULL AND record ->> '$.patch.state' = 'pending';
`;

/** A database's `user_version` counts the steps that it has taken. A released step is never edited. */
export const MIGRATIONS: string[] = [
  [runTables, searchTables, accessTables, patchTables].join(''),
  spendingTable,
  trustByName,
  privateRepositories,
  landingTables,
  ledgerTable,
];
