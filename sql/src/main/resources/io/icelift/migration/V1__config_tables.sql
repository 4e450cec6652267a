-- The tables that people edit. ConfigSchema fills in the types that differ between MySQL and H2.
-- Each column stays on one line: adopting an existing table adds the lines that it lacks.

CREATE TABLE IF NOT EXISTS t_etl_v2_datasource (
  source_db {{name}} NOT NULL COMMENT 'The name by which tasks refer to this database',
  jdbc_url {{text}} COMMENT 'Such as jdbc:mysql://host:3306/db',
  username {{name}} COMMENT 'The user to connect as',
  password {{text}} COMMENT 'The password, or better ${env:NAME} or ${file:PATH}',
  max_connections INT DEFAULT 8 COMMENT 'The most connections that a run opens to it',
  options {{text}} COMMENT 'JSON or YAML: driver, properties, read_timeout',
  PRIMARY KEY (source_db)
) {{config_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_main (
  main_code {{name}} NOT NULL COMMENT 'The name of the main task, as given to icelift run',
  engine_type {{name}} DEFAULT 'SPARK' COMMENT 'The engine that runs it: SPARK',
  source_db {{name}} COMMENT 'The datasource of its sub-tasks. Blank for work within the lake',
  schedule_cron {{name}} COMMENT 'When the scheduler should trigger it. Optional',
  task_status INT DEFAULT 1 COMMENT '1 on, 0 off',
  concurrency INT DEFAULT 1 COMMENT 'How many sub-tasks may run at once',
  description {{text}} COMMENT 'Free text',
  options {{text}} COMMENT 'JSON or YAML: defaults for the options of its sub-tasks',
  PRIMARY KEY (main_code)
) {{config_table}};

CREATE TABLE IF NOT EXISTS t_etl_v2_sub (
  sub_code {{name}} NOT NULL COMMENT 'The name of the sub-task, unique in its main task',
  main_code {{name}} NOT NULL COMMENT 'The main task that it belongs to',
  source_table {{text}} COMMENT 'table or db.table in the datasource, or catalog.namespace.table in the lake',
  target_table {{text}} COMMENT 'catalog.namespace.table. Created if it is missing',
  incr_field {{name}} COMMENT 'The time or integer column that grows with each change. Blank for a full load',
  custom_sql {{text}} COMMENT 'Blank to copy, or a condition, a query, or statements',
  processor {{name}} COMMENT 'Blank, General, or the class name of a processor',
  task_status INT DEFAULT 1 COMMENT '1 on, 0 off',
  sort_order INT DEFAULT 0 COMMENT 'Lower runs earlier, as far as dependencies allow',
  depends_on {{text}} COMMENT 'Sub codes that must succeed first, separated by commas',
  fail_fast INT DEFAULT 0 COMMENT '1 if nothing further may start once this has failed',
  source_db {{name}} COMMENT 'A datasource other than that of the main task',
  key_fields {{text}} COMMENT 'The key of an upsert, separated by commas. Blank for the primary key of the source',
  write_mode {{name}} COMMENT 'replace, upsert or append. Blank to follow from incr_field and the key',
  partition_by {{text}} COMMENT 'Partitioning of the target, such as day(created_at), bucket(16, id)',
  options {{text}} COMMENT 'JSON or YAML, such as {retries: 3, timeout: 30m}',
  PRIMARY KEY (main_code, sub_code)
) {{config_table}};
