CREATE TABLE IF NOT EXISTS t_etl_v2_reconcile (
  task_key CHAR(64) NOT NULL COMMENT 'SHA-256 of main_key and the sub-task. Only its last reconcile is kept',
  main_code {{name}} NOT NULL COMMENT 'The main task',
  sub_code {{text}} NOT NULL COMMENT 'The sub-task',
  target_table {{text}} COMMENT 'Its target',
  finished_at {{time}} NOT NULL COMMENT 'In UTC',
  outcome VARCHAR(16) NOT NULL COMMENT 'EQUAL, BEHIND, DRIFTED, REPAIRED or FAILED',
  source_rows BIGINT NOT NULL COMMENT 'Rows that the target should have',
  missing BIGINT NOT NULL COMMENT 'Drift: rows that the target lacked',
  extra BIGINT NOT NULL COMMENT 'Drift: rows that only the target had',
  differing BIGINT NOT NULL COMMENT 'Drift: rows with other values',
  pending BIGINT NOT NULL COMMENT 'Differences that the next run was to load',
  PRIMARY KEY (task_key)
) {{own_table}};

DELETE FROM t_etl_v2_schema;
INSERT INTO t_etl_v2_schema (version) VALUES (8);
