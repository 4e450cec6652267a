CREATE TABLE IF NOT EXISTS t_etl_v2_submission (
  submission_key VARCHAR(64) NOT NULL COMMENT 'Made up by the Icelift that submitted the application, or else its YARN application id',
  created_at {{time}} NOT NULL COMMENT 'In UTC',
  driver VARCHAR(36) COMMENT 'Stands for the one attempt of the application that may run',
  beats BIGINT NOT NULL COMMENT 'Counts the heartbeats of that driver',
  stop_reason {{text}} COMMENT 'Why the driver is asked to stop, or not to start',
  run_ids {{text}} NOT NULL COMMENT 'JSON array of the runs that it has started',
  exit_status INT COMMENT 'As icelift run would give it. NULL until the driver has ended',
  fault VARCHAR(16) COMMENT 'The kind of error, if it failed as a whole and not with the result of a run',
  message {{text}} COMMENT 'Why it failed, or had nothing to do',
  PRIMARY KEY (submission_key)
) {{own_table}};

DELETE FROM t_etl_v2_schema;
INSERT INTO t_etl_v2_schema (version) VALUES (6);
