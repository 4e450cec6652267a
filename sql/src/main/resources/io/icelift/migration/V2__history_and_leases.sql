-- The tables that Icelift writes. Indexes are UNIQUE constraints, the one inline form that MySQL and
-- H2 share, so that every statement can be repeated after a failure.

CREATE TABLE IF NOT EXISTS t_etl_v2_config_version (
  main_key {{name}} NOT NULL COMMENT 'main_code, trimmed and in lower case',
  version BIGINT NOT NULL COMMENT 'Counts the versions of this main task from 1',
  created_at {{time}} NOT NULL COMMENT 'When it was saved, or when Icelift first met these rows, in UTC',
  author {{name}} COMMENT 'Who saved it. NULL for an edit made directly in the tables',
  reason {{text}} COMMENT 'Why, in the words of its author',
  summary {{text}} COMMENT 'The rows and columns that differ from the version before',
  digest CHAR(64) NOT NULL COMMENT 'SHA-256 that tells versions apart',
  content {{text}} NOT NULL COMMENT 'JSON of the main, sub and datasource rows, with credentials masked',
  PRIMARY KEY (main_key, version)
) {{own_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_run (
  run_id VARCHAR(64) NOT NULL COMMENT 'Also stored with every table that the run loaded',
  main_code {{name}} NOT NULL COMMENT 'The main task',
  main_key {{name}} NOT NULL COMMENT 'main_code, trimmed and in lower case',
  run_number BIGINT NOT NULL COMMENT 'Counts the runs of this main task from 1',
  kind VARCHAR(16) NOT NULL DEFAULT 'RUN' COMMENT 'RUN, UNDO, or REPAIR for reconcile --repair',
  config_version BIGINT NOT NULL COMMENT 'The version in t_etl_v2_config_version that it ran',
  biz_date DATE NOT NULL COMMENT 'The business date',
  parameters {{text}} NOT NULL COMMENT 'JSON object of each --param',
  sub_codes {{text}} NOT NULL COMMENT 'JSON array of each --sub. Empty for the whole task',
  full_refresh BOOLEAN NOT NULL COMMENT 'Whether --full-refresh was given',
  dry_run BOOLEAN NOT NULL COMMENT 'Whether --dry-run was given',
  range_from {{text}} COMMENT '--from as typed',
  range_to {{text}} COMMENT '--to as typed',
  resumes VARCHAR(64) COMMENT 'For --resume, the run with which the chain of attempts began',
  started_by {{text}} COMMENT 'The name of a console token, or --by, or else the operating-system user',
  started_at {{time}} NOT NULL COMMENT 'In UTC',
  finished_at {{time}} COMMENT 'In UTC. NULL while it runs, and if it was killed',
  duration_ms BIGINT COMMENT 'From started_at to finished_at',
  status VARCHAR(16) NOT NULL COMMENT 'RUNNING, SUCCEEDED, FAILED, CANCELLED or KILLED. A killed run stays RUNNING here until the next one',
  engine_id {{text}} COMMENT 'The Spark application id',
  error {{text}} COMMENT 'Why it did not succeed',
  PRIMARY KEY (run_id),
  CONSTRAINT t_etl_v2_run_by_task UNIQUE (main_key, run_number, run_id),
  CONSTRAINT t_etl_v2_run_by_time UNIQUE (started_at, run_id)
) {{own_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_sub_run (
  run_id VARCHAR(64) NOT NULL COMMENT 'The run in t_etl_v2_run',
  step INT NOT NULL COMMENT 'Its place in the order of the run, from 1',
  sub_code {{text}} NOT NULL COMMENT 'The sub-task',
  target_table {{text}} COMMENT 'Its target',
  status VARCHAR(16) NOT NULL COMMENT 'PENDING, RUNNING, SUCCEEDED, FAILED, SKIPPED, CANCELLED or KILLED',
  started_at {{time}} COMMENT 'In UTC. NULL if it never started',
  duration_ms BIGINT COMMENT 'How long it ran, retries included',
  write_mode VARCHAR(16) COMMENT 'The write mode that the load used',
  read_window {{text}} COMMENT 'The range of incr_field that was read',
  rows_read BIGINT NOT NULL COMMENT 'Rows read from the source',
  rows_written BIGINT NOT NULL COMMENT 'Rows written to the target',
  rows_deleted BIGINT NOT NULL COMMENT 'Target rows removed, counting the old versions of updated rows',
  invalid_values BIGINT NOT NULL COMMENT 'Values that invalid_values: set_null turned into NULL',
  snapshot_id BIGINT COMMENT 'The Iceberg snapshot that it made. NULL if no row changed',
  watermark {{text}} COMMENT 'A mirror for people to read. Loads use the watermark stored with the target',
  engine_id {{text}} COMMENT 'The Spark application id',
  files_deleted BIGINT NOT NULL COMMENT 'Files that snapshot expiry and orphan removal deleted from storage',
  bytes_deleted BIGINT NOT NULL COMMENT 'The size of those files',
  maintenance {{text}} NOT NULL COMMENT 'JSON array with the rows, files and bytes of each maintenance operation',
  notes {{text}} NOT NULL COMMENT 'JSON array of remarks, such as retries and schema changes',
  warnings {{text}} NOT NULL COMMENT 'JSON array of checks that only warned, and of unusual row counts',
  error {{text}} COMMENT 'Why it failed, or was skipped or cancelled',
  PRIMARY KEY (run_id, step)
) {{own_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_lease (
  main_key {{name}} NOT NULL COMMENT 'main_code, trimmed and in lower case',
  run_id VARCHAR(64) NOT NULL COMMENT 'The run that holds the task',
  host {{name}} NOT NULL COMMENT 'Where its process runs',
  pid BIGINT NOT NULL COMMENT 'Its process id',
  pid_scope {{text}} COMMENT 'The host, boot, container and user within which that id has meaning',
  beats BIGINT NOT NULL COMMENT 'Counts its heartbeats',
  expires_ms BIGINT NOT NULL COMMENT 'When it may be taken over, in epoch milliseconds by the clock of this database',
  stop_reason {{text}} COMMENT 'Why the run is asked to stop. It looks at this with each heartbeat',
  PRIMARY KEY (main_key)
) {{own_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_schema (
  version INT NOT NULL COMMENT 'The last migration that was completed',
  PRIMARY KEY (version)
) {{own_table}};

-- Every migration ends so, and ConfigStore.SCHEMA_VERSION follows.
DELETE FROM t_etl_v2_schema;
INSERT INTO t_etl_v2_schema (version) VALUES (2);
