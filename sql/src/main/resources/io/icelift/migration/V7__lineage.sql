-- Lineage, and the messages on it that wait for other systems.

CREATE TABLE IF NOT EXISTS t_etl_v2_lineage (
  edge_id VARCHAR(64) NOT NULL COMMENT 'SHA-256 of the sub-task, the tables, the columns and the SQL',
  pair_id VARCHAR(64) NOT NULL COMMENT 'SHA-256 of the two tables alone',
  main_key {{name}} NOT NULL COMMENT 'main_code, trimmed and in lower case',
  main_code {{name}} NOT NULL COMMENT 'The main task',
  sub_code {{text}} NOT NULL COMMENT 'The sub-task that fills the target from the source',
  source_table {{text}} NOT NULL COMMENT 'JSON array of the parts of its name, from the datasource or catalog on',
  target_table {{text}} NOT NULL COMMENT 'JSON array of the parts of its name',
  column_map {{text}} NOT NULL COMMENT 'JSON array with three entries for each use of a column: source column, target column, derivation',
  sql_text {{text}} COMMENT 'The SQL as written, with secrets masked',
  run_id VARCHAR(64) NOT NULL COMMENT 'The run that first found the edge to be so',
  config_version BIGINT NOT NULL COMMENT 'The config version of that run',
  PRIMARY KEY (edge_id),
  CONSTRAINT t_etl_v2_lineage_by_task UNIQUE (main_key, edge_id),
  CONSTRAINT t_etl_v2_lineage_by_pair UNIQUE (pair_id, edge_id)
) {{own_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_lineage_outbox (
  id BIGINT NOT NULL AUTO_INCREMENT COMMENT 'The order of delivery',
  receiver VARCHAR(32) NOT NULL COMMENT 'openlineage or openmetadata',
  subject VARCHAR(64) COMMENT 'The pair_id of a message that takes the place of earlier ones on the same tables',
  message {{text}} NOT NULL COMMENT 'JSON: an event, or the two tables whose edge is to be brought up to date',
  created_at {{time}} NOT NULL COMMENT 'In UTC',
  attempts INT NOT NULL COMMENT 'How often its delivery has failed',
  error {{text}} COMMENT 'Why it last failed',
  due_ms BIGINT NOT NULL COMMENT 'When it may be tried again, in epoch milliseconds by the clock of this database',
  claimed_by VARCHAR(36) COMMENT 'The courier that is delivering it',
  claimed_until_ms BIGINT NOT NULL COMMENT 'When another courier may take it over, by the same clock',
  PRIMARY KEY (id),
  CONSTRAINT t_etl_v2_lineage_outbox_by_receiver UNIQUE (receiver, id),
  CONSTRAINT t_etl_v2_lineage_outbox_by_subject UNIQUE (subject, id)
) {{own_table}};

DELETE FROM t_etl_v2_schema;
INSERT INTO t_etl_v2_schema (version) VALUES (7);
