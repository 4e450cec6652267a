CREATE TABLE IF NOT EXISTS t_etl_v2_trino_state (
  table_key CHAR(64) NOT NULL COMMENT 'SHA-256 of table_name in lower case',
  entry_id VARCHAR(64) NOT NULL COMMENT 'Tells one entry from every other',
  table_name {{text}} NOT NULL COMMENT 'The table that Trino loaded or aged, with its catalog',
  ordinal BIGINT NOT NULL COMMENT 'Its place among the entries of this table',
  property {{text}} NOT NULL COMMENT 'The table property in which Spark keeps the same',
  query_id VARCHAR(64) COMMENT 'The statement that publishes the load, noted before it starts. NULL if no row changed',
  snapshot_id BIGINT COMMENT 'The entry holds while the table descends from this snapshot. NULL until the statement is seen to have committed',
  clears BOOLEAN NOT NULL COMMENT 'Whether the snapshot ended the states of all other sub-tasks',
  seen {{text}} NOT NULL COMMENT 'JSON array of the states in table properties that this entry comes after',
  content {{text}} NOT NULL COMMENT 'JSON of the watermark and definition, or of the cutoff',
  PRIMARY KEY (table_key, entry_id)
) {{own_table}};

DELETE FROM t_etl_v2_schema;
INSERT INTO t_etl_v2_schema (version) VALUES (5);
