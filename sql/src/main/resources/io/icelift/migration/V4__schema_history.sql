CREATE TABLE IF NOT EXISTS t_etl_v2_schema_apply (
  apply_id VARCHAR(64) NOT NULL COMMENT 'Shared by the tables of one schema apply or purge',
  step INT NOT NULL COMMENT 'The place of this table in its batch, from 1',
  table_name {{text}} NOT NULL COMMENT 'With its catalog',
  applied_at {{time}} NOT NULL COMMENT 'When the outcome was reached, in UTC',
  applied_by {{text}} NOT NULL COMMENT 'The name of the token, or the user who ran the command',
  note {{text}} COMMENT 'What the caller said, such as a commit and its author',
  outcome VARCHAR(16) NOT NULL COMMENT 'APPLIED, UNCHANGED, REFUSED, FAILED, UNKNOWN or SKIPPED. PENDING while it runs, and if it was killed',
  changes {{text}} NOT NULL COMMENT 'JSON array of the changes, in words',
  declaration {{text}} NOT NULL COMMENT 'The YAML. Empty for a purge',
  error {{text}} COMMENT 'Why it was refused or failed',
  PRIMARY KEY (apply_id, step),
  CONSTRAINT t_etl_v2_schema_apply_by_time UNIQUE (applied_at, apply_id, step)
) {{own_table}};

DELETE FROM t_etl_v2_schema;
INSERT INTO t_etl_v2_schema (version) VALUES (4);
