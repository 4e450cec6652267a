-- What the watcher has seen and written, and which cron firings have been taken.

CREATE TABLE IF NOT EXISTS t_etl_v2_watch (
  main_key {{name}} NOT NULL COMMENT 'main_code, trimmed and in lower case',
  main_code {{name}} NOT NULL COMMENT 'The main task that a watched directory feeds',
  kind VARCHAR(32) NOT NULL COMMENT 'create_table or aging',
  directory {{text}} NOT NULL COMMENT 'The watched directory. Empty once that names another main task',
  stamp {{text}} NOT NULL COMMENT 'Modification time and size of sql.yaml, and a hash of the two config files',
  digest VARCHAR(64) NOT NULL COMMENT 'SHA-256 of the sql.yaml and config.yaml that the rows came from',
  spark_conf {{text}} NOT NULL COMMENT 'JSON of the Spark properties that app-config.yaml gives',
  owns_main BOOLEAN NOT NULL COMMENT 'Whether the watcher made the row in t_etl_v2_main',
  revision BIGINT NOT NULL COMMENT 'Counts the changes that became rows',
  changed_at {{time}} NOT NULL COMMENT 'When the last one did, in UTC',
  wanted BIGINT DEFAULT 0 NOT NULL COMMENT 'Counts the changes and cron firings, each of which asks for a run',
  submitted BIGINT DEFAULT 0 NOT NULL COMMENT 'What wanted was at the last submission',
  served BIGINT DEFAULT 0 NOT NULL COMMENT 'What wanted was at the last submission that succeeded',
  submitted_after_run BIGINT DEFAULT 0 NOT NULL COMMENT 'The latest run_number of the task at the last submission',
  error {{text}} COMMENT 'Why the last submission failed',
  PRIMARY KEY (main_key)
) {{own_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_watch_sub (
  main_key {{name}} NOT NULL COMMENT 'main_code, trimmed and in lower case',
  sub_key {{name}} NOT NULL COMMENT 'The sub_code, likewise, of a row that the watcher made and may change',
  PRIMARY KEY (main_key, sub_key)
) {{own_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_firing (
  main_key {{name}} NOT NULL COMMENT 'main_code, trimmed and in lower case',
  cron {{text}} NOT NULL COMMENT 'The schedule being followed. Empty for none',
  handled_until {{time}} NOT NULL COMMENT 'No firing up to this time is still open. In UTC',
  claim VARCHAR(36) NOT NULL COMMENT 'Tells a process whether it was the one to move that time',
  PRIMARY KEY (main_key)
) {{own_table}};

DELETE FROM t_etl_v2_schema;
INSERT INTO t_etl_v2_schema (version) VALUES (3);
