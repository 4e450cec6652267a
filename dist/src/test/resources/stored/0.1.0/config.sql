CREATE TABLE `iceberg_namespace_properties` (
  `catalog_name` varchar(255) NOT NULL,
  `namespace` varchar(255) NOT NULL,
  `property_key` varchar(255) NOT NULL,
  `property_value` varchar(1000) DEFAULT NULL,
  PRIMARY KEY (`catalog_name`,`namespace`,`property_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO iceberg_namespace_properties VALUES ('iceberg', 'ods', 'exists', 'true');
CREATE TABLE `iceberg_tables` (
  `catalog_name` varchar(255) NOT NULL,
  `table_namespace` varchar(255) NOT NULL,
  `table_name` varchar(255) NOT NULL,
  `metadata_location` varchar(1000) DEFAULT NULL,
  `previous_metadata_location` varchar(1000) DEFAULT NULL,
  PRIMARY KEY (`catalog_name`,`table_namespace`,`table_name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO iceberg_tables VALUES ('iceberg', 'ods', 'clicks', 'viewfs://site/data/lake/ods/clicks/metadata/00001-0a23ec0e-cbd5-47d1-a732-d76385c8fafa.metadata.json', 'viewfs://site/data/lake/ods/clicks/metadata/00000-0f6aea73-da4d-4f62-845b-7156600c2d30.metadata.json');
INSERT INTO iceberg_tables VALUES ('iceberg', 'ods', 'customers', 'viewfs://site/data/lake/ods/customers/metadata/00002-fc09269b-e776-46ff-8d95-4e372caba20d.metadata.json', 'viewfs://site/data/lake/ods/customers/metadata/00001-7eafadd7-2422-40aa-a83a-8c5d58dc0d12.metadata.json');
INSERT INTO iceberg_tables VALUES ('iceberg', 'ods', 'orders', 'viewfs://site/data/lake/ods/orders/metadata/00003-0b67b687-2b81-4a3d-99d2-e089fcb90ef4.metadata.json', 'viewfs://site/data/lake/ods/orders/metadata/00002-a705c681-d253-474c-9472-a3a86c70b4ac.metadata.json');
INSERT INTO iceberg_tables VALUES ('iceberg', 'ods', 'payments', 'viewfs://site/data/lake/ods/payments/metadata/00001-3d4d2e40-5b0f-4f08-b1a6-6b8441839aef.metadata.json', 'viewfs://site/data/lake/ods/payments/metadata/00000-e849833e-271e-4790-be41-bee08b1c58a3.metadata.json');
INSERT INTO iceberg_tables VALUES ('iceberg', 'ods', 'stock', 'viewfs://site/data/lake/ods/stock/metadata/00001-b73fc6f2-2a4e-42dc-89f6-f82ce8157664.metadata.json', 'viewfs://site/data/lake/ods/stock/metadata/00000-f3cec432-b688-45fa-8a44-79ecc9ea82fb.metadata.json');
CREATE TABLE `t_etl_v2_config_version` (
  `main_key` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'main_code, trimmed and in lower case',
  `version` bigint NOT NULL COMMENT 'Counts the versions of this main task from 1',
  `created_at` datetime(3) NOT NULL COMMENT 'When it was saved, or when Icelift first met these rows, in UTC',
  `author` varchar(255) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'Who saved it. NULL for an edit made directly in the tables',
  `reason` longtext COLLATE utf8mb4_bin COMMENT 'Why, in the words of its author',
  `summary` longtext COLLATE utf8mb4_bin COMMENT 'The rows and columns that differ from the version before',
  `digest` char(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'SHA-256 that tells versions apart',
  `content` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON of the main, sub and datasource rows, with credentials masked',
  PRIMARY KEY (`main_key`,`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_config_version VALUES ('icebergagingtask', '1', '2027-01-04 18:56:22.255', 'watcher', 'Files changed in viewfs://site/data/aging', 'first version, with 1 sub-task', '4ee7e3fd5b1ebd8b971f4a09ecf9549a3b5e3fae0825d0019eb1821a8ff5c66b', '{"datasources":[],"main":{"concurrency":"1","description":"Written by the watcher, from sql.yaml and config.yaml.","engine_type":"SPARK","main_code":"icebergAgingTask","task_status":"1"},"subs":[{"fail_fast":"0","main_code":"icebergAgingTask","options":"{time_field: placed, retain: 30y}","processor":"Aging","sort_order":"1","sub_code":"orders","target_table":"iceberg.ods.orders","task_status":"1"}]}');
INSERT INTO t_etl_v2_config_version VALUES ('shop', '1', '2027-01-04 18:56:07.905', NULL, NULL, 'first version, with 5 sub-tasks', '7ab4d4051878eb8f5284d48bd9b4526555bcec0dc6efd477b969f7d9bae92f52', '{"datasources":[{"jdbc_url":"jdbc:mysql://127.0.0.1/icelift_stored_shop?port=${env:ICELIFT_TEST_MYSQL_PORT}","max_connections":"8","source_db":"shop","username":"root"}],"main":{"concurrency":"1","engine_type":"SPARK","main_code":"shop","source_db":"shop","task_status":"1"},"subs":[{"fail_fast":"0","incr_field":"id","main_code":"shop","sort_order":"0","source_table":"clicks","sub_code":"clicks","target_table":"iceberg.ods.clicks","task_status":"1","write_mode":"append"},{"fail_fast":"0","incr_field":"ts","main_code":"shop","options":"{mask: {phone: phone, card: hash}, mask_key: \\"${env:STORED_MASK_KEY}\\"}","sort_order":"0","source_table":"customers","sub_code":"customers","target_table":"iceberg.ods.customers","task_status":"1"},{"custom_sql":"status <> \'draft\'","fail_fast":"0","incr_field":"ts","main_code":"shop","sort_order":"0","source_table":"orders","sub_code":"orders","target_table":"iceberg.ods.orders","task_status":"1"},{"fail_fast":"0","incr_field":"ts","main_code":"shop","sort_order":"0","source_table":"payment_[0-1]","sub_code":"payments","target_table":"iceberg.ods.payments","task_status":"1"},{"fail_fast":"0","main_code":"shop","sort_order":"0","source_table":"stock","sub_code":"stock","target_table":"iceberg.ods.stock","task_status":"1","write_mode":"snapshot"}]}');
INSERT INTO t_etl_v2_config_version VALUES ('shop', '2', '2027-01-04 18:56:23.882', NULL, NULL, 'main task: concurrency', 'ba5ac8d5a86d39600c73879e79f6f4bc2401a90656259b555307842b0bcf9b98', '{"datasources":[{"jdbc_url":"jdbc:mysql://127.0.0.1/icelift_stored_shop?port=${env:ICELIFT_TEST_MYSQL_PORT}","max_connections":"8","source_db":"shop","username":"root"}],"main":{"concurrency":"2","engine_type":"SPARK","main_code":"shop","source_db":"shop","task_status":"1"},"subs":[{"fail_fast":"0","incr_field":"id","main_code":"shop","sort_order":"0","source_table":"clicks","sub_code":"clicks","target_table":"iceberg.ods.clicks","task_status":"1","write_mode":"append"},{"fail_fast":"0","incr_field":"ts","main_code":"shop","options":"{mask: {phone: phone, card: hash}, mask_key: \\"${env:STORED_MASK_KEY}\\"}","sort_order":"0","source_table":"customers","sub_code":"customers","target_table":"iceberg.ods.customers","task_status":"1"},{"custom_sql":"status <> \'draft\'","fail_fast":"0","incr_field":"ts","main_code":"shop","sort_order":"0","source_table":"orders","sub_code":"orders","target_table":"iceberg.ods.orders","task_status":"1"},{"fail_fast":"0","incr_field":"ts","main_code":"shop","sort_order":"0","source_table":"payment_[0-1]","sub_code":"payments","target_table":"iceberg.ods.payments","task_status":"1"},{"fail_fast":"0","main_code":"shop","sort_order":"0","source_table":"stock","sub_code":"stock","target_table":"iceberg.ods.stock","task_status":"1","write_mode":"snapshot"}]}');
CREATE TABLE `t_etl_v2_datasource` (
  `source_db` varchar(255) NOT NULL COMMENT 'The name by which tasks refer to this database',
  `jdbc_url` longtext COMMENT 'Such as jdbc:mysql://host:3306/db',
  `username` varchar(255) DEFAULT NULL COMMENT 'The user to connect as',
  `password` longtext COMMENT 'The password, or better ${env:NAME} or ${file:PATH}',
  `max_connections` int DEFAULT '8' COMMENT 'The most connections that a run opens to it',
  `options` longtext COMMENT 'JSON or YAML: driver, properties, read_timeout',
  PRIMARY KEY (`source_db`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
INSERT INTO t_etl_v2_datasource VALUES ('shop', 'jdbc:mysql://127.0.0.1/icelift_stored_shop?port=${env:ICELIFT_TEST_MYSQL_PORT}', 'root', NULL, '8', NULL);
CREATE TABLE `t_etl_v2_firing` (
  `main_key` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'main_code, trimmed and in lower case',
  `cron` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The schedule being followed. Empty for none',
  `handled_until` datetime(3) NOT NULL COMMENT 'No firing up to this time is still open. In UTC',
  `claim` varchar(36) COLLATE utf8mb4_bin NOT NULL COMMENT 'Tells a process whether it was the one to move that time',
  PRIMARY KEY (`main_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_firing VALUES ('icebergagingtask', '', '2027-01-04 18:56:22.290', 'cbb8820d-54c9-4b3a-b65c-d70bb890819a');
CREATE TABLE `t_etl_v2_flyway_history` (
  `installed_rank` int NOT NULL,
  `version` varchar(50) DEFAULT NULL,
  `description` varchar(200) NOT NULL,
  `type` varchar(20) NOT NULL,
  `script` varchar(1000) NOT NULL,
  `checksum` int DEFAULT NULL,
  `installed_by` varchar(100) NOT NULL,
  `installed_on` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  `execution_time` int NOT NULL,
  `success` tinyint(1) NOT NULL,
  PRIMARY KEY (`installed_rank`),
  KEY `t_etl_v2_flyway_history_s_idx` (`success`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO t_etl_v2_flyway_history VALUES ('1', '1', 'config tables', 'SQL', 'V1__config_tables.sql', '-1451212869', 'root', '2027-01-05 02:56:05', '42', '1');
INSERT INTO t_etl_v2_flyway_history VALUES ('2', '2', 'history and leases', 'SQL', 'V2__history_and_leases.sql', '628464498', 'root', '2027-01-05 02:56:05', '101', '1');
INSERT INTO t_etl_v2_flyway_history VALUES ('3', '3', 'watcher', 'SQL', 'V3__watcher.sql', '2035141797', 'root', '2027-01-05 02:56:05', '64', '1');
INSERT INTO t_etl_v2_flyway_history VALUES ('4', '4', 'schema history', 'SQL', 'V4__schema_history.sql', '2019579750', 'root', '2027-01-05 02:56:05', '23', '1');
INSERT INTO t_etl_v2_flyway_history VALUES ('5', '5', 'trino state', 'SQL', 'V5__trino_state.sql', '-788735489', 'root', '2027-01-05 02:56:05', '18', '1');
INSERT INTO t_etl_v2_flyway_history VALUES ('6', '6', 'submissions', 'SQL', 'V6__submissions.sql', '-547226089', 'root', '2027-01-05 02:56:05', '16', '1');
INSERT INTO t_etl_v2_flyway_history VALUES ('7', '7', 'lineage', 'SQL', 'V7__lineage.sql', '2114810246', 'root', '2027-01-05 02:56:05', '27', '1');
INSERT INTO t_etl_v2_flyway_history VALUES ('8', '8', 'reconcile', 'SQL', 'V8__reconcile.sql', '127160824', 'root', '2027-01-05 02:56:05', '15', '1');
CREATE TABLE `t_etl_v2_lease` (
  `main_key` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'main_code, trimmed and in lower case',
  `run_id` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'The run that holds the task',
  `host` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'Where its process runs',
  `pid` bigint NOT NULL COMMENT 'Its process id',
  `pid_scope` longtext COLLATE utf8mb4_bin COMMENT 'The host, boot, container and user within which that id has meaning',
  `beats` bigint NOT NULL COMMENT 'Counts its heartbeats',
  `expires_ms` bigint NOT NULL COMMENT 'When it may be taken over, in epoch milliseconds by the clock of this database',
  `stop_reason` longtext COLLATE utf8mb4_bin COMMENT 'Why the run is asked to stop. It looks at this with each heartbeat',
  PRIMARY KEY (`main_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `t_etl_v2_lineage` (
  `edge_id` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'SHA-256 of the sub-task, the tables, the columns and the SQL',
  `pair_id` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'SHA-256 of the two tables alone',
  `main_key` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'main_code, trimmed and in lower case',
  `main_code` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'The main task',
  `sub_code` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The sub-task that fills the target from the source',
  `source_table` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array of the parts of its name, from the datasource or catalog on',
  `target_table` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array of the parts of its name',
  `column_map` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array with three entries for each use of a column: source column, target column, derivation',
  `sql_text` longtext COLLATE utf8mb4_bin COMMENT 'The SQL as written, with secrets masked',
  `run_id` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'The run that first found the edge to be so',
  `config_version` bigint NOT NULL COMMENT 'The config version of that run',
  PRIMARY KEY (`edge_id`),
  UNIQUE KEY `t_etl_v2_lineage_by_task` (`main_key`,`edge_id`),
  UNIQUE KEY `t_etl_v2_lineage_by_pair` (`pair_id`,`edge_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_lineage VALUES ('0c8fa56127edaf74c232dd218cc406d6eafa0ea87c0e73301fc19b65c360026f', '2964c0749e00079ad203032f48c36043f06440e9f910ba40d4e6e90d6bed1dc1', 'shop', 'shop', 'customers', '["shop","icelift_stored_shop","customers"]', '["iceberg","ods","customers"]', '["card","card","MASKED","id","id","IDENTITY","phone","phone","MASKED","ts","ts","IDENTITY"]', NULL, '20270104-185607-b21269c9', '1');
INSERT INTO t_etl_v2_lineage VALUES ('1c3766f1059aaae549cca419402603a0600446c190c6b807f180e79b2aaa47d0', 'c98f7eb5bbb2edd6b7889fa3996ee894c32cdc9d8c221cab2fe38595a5ecf43c', 'shop', 'shop', 'orders', '["shop","icelift_stored_shop","orders"]', '["iceberg","ods","orders"]', '["status","","FILTER","id","id","IDENTITY","placed","placed","IDENTITY","status","status","IDENTITY","total","total","IDENTITY","ts","ts","IDENTITY"]', 'SELECT * FROM shop.orders WHERE status <> \'draft\'', '20270104-185607-b21269c9', '1');
INSERT INTO t_etl_v2_lineage VALUES ('5817cb7f953bd37af64f3b20bbacba925b5ac93af088756cb007fe1f206fd8c8', '99143cac2c0f08370c0b495e634d7e2c966d7602b01ae9c77e8550215d25576d', 'shop', 'shop', 'clicks', '["shop","icelift_stored_shop","clicks"]', '["iceberg","ods","clicks"]', '["id","id","IDENTITY","page","page","IDENTITY"]', NULL, '20270104-185607-b21269c9', '1');
INSERT INTO t_etl_v2_lineage VALUES ('6dc8803592a4732f258d12d7336809b558af1c4471e53cfac07d1b175b5e1c92', '9b5481e52b2ac82ba32ee3336877ac1a389478e80a6f2a07b62cb3fbedb93b7e', 'shop', 'shop', 'payments', '["shop","icelift_stored_shop","payment_0"]', '["iceberg","ods","payments"]', '["","_shard","ADDED","cents","cents","IDENTITY","id","id","IDENTITY","ts","ts","IDENTITY"]', NULL, '20270104-185607-b21269c9', '1');
INSERT INTO t_etl_v2_lineage VALUES ('bbd46baad3bb4547633e3588ee306383f0c6ed039f80ab9eb7b451cd21abb90a', '73a4a018dd5cc70b19056536dabd06db5ed265a4589bd038f7253a2d350aa8f8', 'shop', 'shop', 'payments', '["shop","icelift_stored_shop","payment_1"]', '["iceberg","ods","payments"]', '["","_shard","ADDED","cents","cents","IDENTITY","id","id","IDENTITY","ts","ts","IDENTITY"]', NULL, '20270104-185607-b21269c9', '1');
INSERT INTO t_etl_v2_lineage VALUES ('d38618fa444423dcd2a68656cbf03a0c581717834de6edb408bfbbd094b12c5c', 'eb6f270d59665b343cdca44afa28001f280d2c866eeb96ece0c6000bf1205d66', 'shop', 'shop', 'stock', '["shop","icelift_stored_shop","stock"]', '["iceberg","ods","stock"]', '["","dt","ADDED","item","item","IDENTITY","units","units","IDENTITY"]', NULL, '20270104-185607-b21269c9', '1');
CREATE TABLE `t_etl_v2_lineage_outbox` (
  `id` bigint NOT NULL AUTO_INCREMENT COMMENT 'The order of delivery',
  `receiver` varchar(32) COLLATE utf8mb4_bin NOT NULL COMMENT 'openlineage or openmetadata',
  `subject` varchar(64) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'The pair_id of a message that takes the place of earlier ones on the same tables',
  `message` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON: an event, or the two tables whose edge is to be brought up to date',
  `created_at` datetime(3) NOT NULL COMMENT 'In UTC',
  `attempts` int NOT NULL COMMENT 'How often its delivery has failed',
  `error` longtext COLLATE utf8mb4_bin COMMENT 'Why it last failed',
  `due_ms` bigint NOT NULL COMMENT 'When it may be tried again, in epoch milliseconds by the clock of this database',
  `claimed_by` varchar(36) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'The courier that is delivering it',
  `claimed_until_ms` bigint NOT NULL COMMENT 'When another courier may take it over, by the same clock',
  PRIMARY KEY (`id`),
  UNIQUE KEY `t_etl_v2_lineage_outbox_by_receiver` (`receiver`,`id`),
  UNIQUE KEY `t_etl_v2_lineage_outbox_by_subject` (`subject`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `t_etl_v2_main` (
  `main_code` varchar(255) NOT NULL COMMENT 'The name of the main task, as given to icelift run',
  `engine_type` varchar(255) DEFAULT 'SPARK' COMMENT 'The engine that runs it: SPARK',
  `source_db` varchar(255) DEFAULT NULL COMMENT 'The datasource of its sub-tasks. Blank for work within the lake',
  `schedule_cron` varchar(255) DEFAULT NULL COMMENT 'When the scheduler should trigger it. Optional',
  `task_status` int DEFAULT '1' COMMENT '1 on, 0 off',
  `concurrency` int DEFAULT '1' COMMENT 'How many sub-tasks may run at once',
  `description` longtext COMMENT 'Free text',
  `options` longtext COMMENT 'JSON or YAML: defaults for the options of its sub-tasks',
  PRIMARY KEY (`main_code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
INSERT INTO t_etl_v2_main VALUES ('icebergAgingTask', 'SPARK', NULL, NULL, '1', '1', 'Written by the watcher, from sql.yaml and config.yaml.', NULL);
INSERT INTO t_etl_v2_main VALUES ('shop', 'SPARK', 'shop', NULL, '1', '2', NULL, NULL);
CREATE TABLE `t_etl_v2_reconcile` (
  `task_key` char(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'SHA-256 of main_key and the sub-task. Only its last reconcile is kept',
  `main_code` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'The main task',
  `sub_code` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The sub-task',
  `target_table` longtext COLLATE utf8mb4_bin COMMENT 'Its target',
  `finished_at` datetime(3) NOT NULL COMMENT 'In UTC',
  `outcome` varchar(16) COLLATE utf8mb4_bin NOT NULL COMMENT 'EQUAL, BEHIND, DRIFTED, REPAIRED or FAILED',
  `source_rows` bigint NOT NULL COMMENT 'Rows that the target should have',
  `missing` bigint NOT NULL COMMENT 'Drift: rows that the target lacked',
  `extra` bigint NOT NULL COMMENT 'Drift: rows that only the target had',
  `differing` bigint NOT NULL COMMENT 'Drift: rows with other values',
  `pending` bigint NOT NULL COMMENT 'Differences that the next run was to load',
  PRIMARY KEY (`task_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `t_etl_v2_run` (
  `run_id` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'Also stored with every table that the run loaded',
  `main_code` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'The main task',
  `main_key` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'main_code, trimmed and in lower case',
  `run_number` bigint NOT NULL COMMENT 'Counts the runs of this main task from 1',
  `kind` varchar(16) COLLATE utf8mb4_bin NOT NULL DEFAULT 'RUN' COMMENT 'RUN, UNDO, or REPAIR for reconcile --repair',
  `config_version` bigint NOT NULL COMMENT 'The version in t_etl_v2_config_version that it ran',
  `biz_date` date NOT NULL COMMENT 'The business date',
  `parameters` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON object of each --param',
  `sub_codes` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array of each --sub. Empty for the whole task',
  `full_refresh` tinyint(1) NOT NULL COMMENT 'Whether --full-refresh was given',
  `dry_run` tinyint(1) NOT NULL COMMENT 'Whether --dry-run was given',
  `range_from` longtext COLLATE utf8mb4_bin COMMENT '--from as typed',
  `range_to` longtext COLLATE utf8mb4_bin COMMENT '--to as typed',
  `resumes` varchar(64) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'For --resume, the run with which the chain of attempts began',
  `started_by` longtext COLLATE utf8mb4_bin COMMENT 'The name of a console token, or --by, or else the operating-system user',
  `started_at` datetime(3) NOT NULL COMMENT 'In UTC',
  `finished_at` datetime(3) DEFAULT NULL COMMENT 'In UTC. NULL while it runs, and if it was killed',
  `duration_ms` bigint DEFAULT NULL COMMENT 'From started_at to finished_at',
  `status` varchar(16) COLLATE utf8mb4_bin NOT NULL COMMENT 'RUNNING, SUCCEEDED, FAILED, CANCELLED or KILLED. A killed run stays RUNNING here until the next one',
  `engine_id` longtext COLLATE utf8mb4_bin COMMENT 'The Spark application id',
  `error` longtext COLLATE utf8mb4_bin COMMENT 'Why it did not succeed',
  PRIMARY KEY (`run_id`),
  UNIQUE KEY `t_etl_v2_run_by_task` (`main_key`,`run_number`,`run_id`),
  UNIQUE KEY `t_etl_v2_run_by_time` (`started_at`,`run_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_run VALUES ('20270104-185607-b21269c9', 'shop', 'shop', '1', 'RUN', '1', '2024-05-01', '{}', '[]', '0', '0', NULL, NULL, NULL, 'analyst', '2027-01-04 18:56:08.031', '2027-01-04 18:56:21.018', '12987', 'SUCCEEDED', 'local-1799088969946', NULL);
INSERT INTO t_etl_v2_run VALUES ('20270104-185622-d2f3ca1e', 'icebergAgingTask', 'icebergagingtask', '1', 'RUN', '1', '2027-01-04', '{}', '[]', '0', '0', NULL, NULL, NULL, 'analyst', '2027-01-04 18:56:22.391', '2027-01-04 18:56:23.705', '1314', 'SUCCEEDED', 'local-1799088969946', NULL);
INSERT INTO t_etl_v2_run VALUES ('20270104-185623-128b8585', 'shop', 'shop', '2', 'RUN', '2', '2024-05-02', '{}', '[]', '0', '0', NULL, NULL, NULL, 'analyst', '2027-01-04 18:56:23.892', '2027-01-04 18:56:25.102', '1210', 'SUCCEEDED', 'local-1799088969946', NULL);
CREATE TABLE `t_etl_v2_schema` (
  `version` int NOT NULL COMMENT 'The last migration that was completed',
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_schema VALUES ('8');
CREATE TABLE `t_etl_v2_schema_apply` (
  `apply_id` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'Shared by the tables of one schema apply or purge',
  `step` int NOT NULL COMMENT 'The place of this table in its batch, from 1',
  `table_name` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'With its catalog',
  `applied_at` datetime(3) NOT NULL COMMENT 'When the outcome was reached, in UTC',
  `applied_by` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The name of the token, or the user who ran the command',
  `note` longtext COLLATE utf8mb4_bin COMMENT 'What the caller said, such as a commit and its author',
  `outcome` varchar(16) COLLATE utf8mb4_bin NOT NULL COMMENT 'APPLIED, UNCHANGED, REFUSED, FAILED, UNKNOWN or SKIPPED. PENDING while it runs, and if it was killed',
  `changes` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array of the changes, in words',
  `declaration` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The YAML. Empty for a purge',
  `error` longtext COLLATE utf8mb4_bin COMMENT 'Why it was refused or failed',
  PRIMARY KEY (`apply_id`,`step`),
  UNIQUE KEY `t_etl_v2_schema_apply_by_time` (`applied_at`,`apply_id`,`step`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_schema_apply VALUES ('41742947-aa5c-4bac-8a49-d91b32e6db1b', '1', 'iceberg.ods.customers', '2027-01-04 18:56:07.532', 'analyst', NULL, 'APPLIED', '["Create the table with 4 columns"]', 'table_name: ods.customers
schema:
  columns:
    - {name: id, type: int, nullable: false}
    - {name: phone, type: string, doc: masked}
    - {name: card, type: string}
    - {name: ts, type: timestamp_ntz}
key: [id]
table_properties: {team: crm}
', NULL);
CREATE TABLE `t_etl_v2_sub` (
  `sub_code` varchar(255) NOT NULL COMMENT 'The name of the sub-task, unique in its main task',
  `main_code` varchar(255) NOT NULL COMMENT 'The main task that it belongs to',
  `source_table` longtext COMMENT 'table or db.table in the datasource, or catalog.namespace.table in the lake',
  `target_table` longtext COMMENT 'catalog.namespace.table. Created if it is missing',
  `incr_field` varchar(255) DEFAULT NULL COMMENT 'The time or integer column that grows with each change. Blank for a full load',
  `custom_sql` longtext COMMENT 'Blank to copy, or a condition, a query, or statements',
  `processor` varchar(255) DEFAULT NULL COMMENT 'Blank, General, or the class name of a processor',
  `task_status` int DEFAULT '1' COMMENT '1 on, 0 off',
  `sort_order` int DEFAULT '0' COMMENT 'Lower runs earlier, as far as dependencies allow',
  `depends_on` longtext COMMENT 'Sub codes that must succeed first, separated by commas',
  `fail_fast` int DEFAULT '0' COMMENT '1 if nothing further may start once this has failed',
  `source_db` varchar(255) DEFAULT NULL COMMENT 'A datasource other than that of the main task',
  `key_fields` longtext COMMENT 'The key of an upsert, separated by commas. Blank for the primary key of the source',
  `write_mode` varchar(255) DEFAULT NULL COMMENT 'replace, upsert or append. Blank to follow from incr_field and the key',
  `partition_by` longtext COMMENT 'Partitioning of the target, such as day(created_at), bucket(16, id)',
  `options` longtext COMMENT 'JSON or YAML, such as {retries: 3, timeout: 30m}',
  PRIMARY KEY (`main_code`,`sub_code`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
INSERT INTO t_etl_v2_sub VALUES ('orders', 'icebergAgingTask', NULL, 'iceberg.ods.orders', NULL, NULL, 'Aging', '1', '1', NULL, '0', NULL, NULL, NULL, NULL, '{time_field: placed, retain: 30y}');
INSERT INTO t_etl_v2_sub VALUES ('clicks', 'shop', 'clicks', 'iceberg.ods.clicks', 'id', NULL, NULL, '1', '0', NULL, '0', NULL, NULL, 'append', NULL, NULL);
INSERT INTO t_etl_v2_sub VALUES ('customers', 'shop', 'customers', 'iceberg.ods.customers', 'ts', NULL, NULL, '1', '0', NULL, '0', NULL, NULL, NULL, NULL, '{mask: {phone: phone, card: hash}, mask_key: "${env:STORED_MASK_KEY}"}');
INSERT INTO t_etl_v2_sub VALUES ('orders', 'shop', 'orders', 'iceberg.ods.orders', 'ts', 'status <> \'draft\'', NULL, '1', '0', NULL, '0', NULL, NULL, NULL, NULL, NULL);
INSERT INTO t_etl_v2_sub VALUES ('payments', 'shop', 'payment_[0-1]', 'iceberg.ods.payments', 'ts', NULL, NULL, '1', '0', NULL, '0', NULL, NULL, NULL, NULL, NULL);
INSERT INTO t_etl_v2_sub VALUES ('stock', 'shop', 'stock', 'iceberg.ods.stock', NULL, NULL, NULL, '1', '0', NULL, '0', NULL, NULL, 'snapshot', NULL, NULL);
CREATE TABLE `t_etl_v2_sub_run` (
  `run_id` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'The run in t_etl_v2_run',
  `step` int NOT NULL COMMENT 'Its place in the order of the run, from 1',
  `sub_code` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The sub-task',
  `target_table` longtext COLLATE utf8mb4_bin COMMENT 'Its target',
  `status` varchar(16) COLLATE utf8mb4_bin NOT NULL COMMENT 'PENDING, RUNNING, SUCCEEDED, FAILED, SKIPPED, CANCELLED or KILLED',
  `started_at` datetime(3) DEFAULT NULL COMMENT 'In UTC. NULL if it never started',
  `duration_ms` bigint DEFAULT NULL COMMENT 'How long it ran, retries included',
  `write_mode` varchar(16) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'The write mode that the load used',
  `read_window` longtext COLLATE utf8mb4_bin COMMENT 'The range of incr_field that was read',
  `rows_read` bigint NOT NULL COMMENT 'Rows read from the source',
  `rows_written` bigint NOT NULL COMMENT 'Rows written to the target',
  `rows_deleted` bigint NOT NULL COMMENT 'Target rows removed, counting the old versions of updated rows',
  `invalid_values` bigint NOT NULL COMMENT 'Values that invalid_values: set_null turned into NULL',
  `snapshot_id` bigint DEFAULT NULL COMMENT 'The Iceberg snapshot that it made. NULL if no row changed',
  `watermark` longtext COLLATE utf8mb4_bin COMMENT 'A mirror for people to read. Loads use the watermark stored with the target',
  `engine_id` longtext COLLATE utf8mb4_bin COMMENT 'The Spark application id',
  `files_deleted` bigint NOT NULL COMMENT 'Files that snapshot expiry and orphan removal deleted from storage',
  `bytes_deleted` bigint NOT NULL COMMENT 'The size of those files',
  `maintenance` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array with the rows, files and bytes of each maintenance operation',
  `notes` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array of remarks, such as retries and schema changes',
  `warnings` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array of checks that only warned, and of unusual row counts',
  `error` longtext COLLATE utf8mb4_bin COMMENT 'Why it failed, or was skipped or cancelled',
  PRIMARY KEY (`run_id`,`step`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185607-b21269c9', '1', 'clicks', 'iceberg.ods.clicks', 'SUCCEEDED', '2027-01-04 18:56:08.133', '3818', 'append', 'all rows', '2', '2', '0', '0', '7518818351325442160', '2', 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185607-b21269c9', '2', 'customers', 'iceberg.ods.customers', 'SUCCEEDED', '2027-01-04 18:56:11.974', '351', 'upsert', 'all rows', '2', '2', '0', '0', '614509085798162083', '2024-05-01 00:00:00', 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185607-b21269c9', '3', 'orders', 'iceberg.ods.orders', 'SUCCEEDED', '2027-01-04 18:56:12.329', '186', 'upsert', 'all rows', '4', '4', '0', '0', '4502654348674254231', '2024-04-30 16:00:00Z', 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185607-b21269c9', '4', 'payments', 'iceberg.ods.payments', 'SUCCEEDED', '2027-01-04 18:56:12.521', '1490', 'upsert', 'all rows', '4', '4', '0', '0', '1636672729410585795', '2024-05-01 00:00:00', 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185607-b21269c9', '5', 'stock', 'iceberg.ods.stock', 'SUCCEEDED', '2027-01-04 18:56:14.013', '7002', 'snapshot', NULL, '1', '1', '0', '0', '6212793240048674882', NULL, 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185622-d2f3ca1e', '1', 'orders', 'iceberg.ods.orders', 'SUCCEEDED', '2027-01-04 18:56:22.400', '1242', NULL, NULL, '0', '0', '1', '0', NULL, NULL, 'local-1799088969946', '0', '0', '[{"table":"iceberg.ods.orders","action":"delete_rows","dry_run":false,"rows":1,"snapshots":0,"files":0,"bytes":0,"files_written":1,"bytes_written":1557,"listed":[],"note":null},{"table":"iceberg.ods.orders","action":"compact","dry_run":false,"rows":3,"snapshots":0,"files":2,"bytes":3086,"files_written":1,"bytes_written":1511,"listed":[],"note":null},{"table":"iceberg.ods.orders","action":"expire_snapshots","dry_run":false,"rows":0,"snapshots":0,"files":0,"bytes":0,"files_written":0,"bytes_written":0,"listed":[],"note":null},{"table":"iceberg.ods.orders","action":"remove_orphan_files","dry_run":false,"rows":0,"snapshots":0,"files":0,"bytes":0,"files_written":0,"bytes_written":0,"listed":[],"note":null}]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185623-128b8585', '1', 'clicks', 'iceberg.ods.clicks', 'SUCCEEDED', '2027-01-04 18:56:23.904', '304', 'append', 'id >= 2', '2', '1', '0', '0', '9104408641883118031', '3', 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185623-128b8585', '2', 'customers', 'iceberg.ods.customers', 'SUCCEEDED', '2027-01-04 18:56:23.903', '544', 'upsert', 'ts >= 2024-04-30 23:54:55.763865', '1', '1', '1', '0', '3508206671167820291', '2024-05-02 00:00:00', 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185623-128b8585', '3', 'orders', 'iceberg.ods.orders', 'SUCCEEDED', '2027-01-04 18:56:24.215', '430', 'upsert', 'ts >= 2024-04-30 15:54:55.46296Z', '2', '1', '1', '0', '4574231002311248182', '2024-05-01 16:00:00Z', 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185623-128b8585', '4', 'payments', 'iceberg.ods.payments', 'SUCCEEDED', '2027-01-04 18:56:24.453', '642', 'upsert', 'ts per shard, the widest: ts >= 2024-04-19 23:54:55.262456', '2', '1', '1', '0', '2823047344306146482', '2024-05-02 00:00:00', 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
INSERT INTO t_etl_v2_sub_run VALUES ('20270104-185623-128b8585', '5', 'stock', 'iceberg.ods.stock', 'SUCCEEDED', '2027-01-04 18:56:24.658', '416', 'snapshot', NULL, '1', '1', '0', '0', '3256326714965395022', NULL, 'local-1799088969946', '0', '0', '[]', '[]', '[]', NULL);
CREATE TABLE `t_etl_v2_submission` (
  `submission_key` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'Made up by the Icelift that submitted the application, or else its YARN application id',
  `created_at` datetime(3) NOT NULL COMMENT 'In UTC',
  `driver` varchar(36) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'Stands for the one attempt of the application that may run',
  `beats` bigint NOT NULL COMMENT 'Counts the heartbeats of that driver',
  `stop_reason` longtext COLLATE utf8mb4_bin COMMENT 'Why the driver is asked to stop, or not to start',
  `run_ids` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array of the runs that it has started',
  `exit_status` int DEFAULT NULL COMMENT 'As icelift run would give it. NULL until the driver has ended',
  `fault` varchar(16) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'The kind of error, if it failed as a whole and not with the result of a run',
  `message` longtext COLLATE utf8mb4_bin COMMENT 'Why it failed, or had nothing to do',
  PRIMARY KEY (`submission_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `t_etl_v2_trino_state` (
  `table_key` char(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'SHA-256 of table_name in lower case',
  `entry_id` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'Tells one entry from every other',
  `table_name` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The table that Trino loaded or aged, with its catalog',
  `ordinal` bigint NOT NULL COMMENT 'Its place among the entries of this table',
  `property` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The table property in which Spark keeps the same',
  `query_id` varchar(64) COLLATE utf8mb4_bin DEFAULT NULL COMMENT 'The statement that publishes the load, noted before it starts. NULL if no row changed',
  `snapshot_id` bigint DEFAULT NULL COMMENT 'The entry holds while the table descends from this snapshot. NULL until the statement is seen to have committed',
  `clears` tinyint(1) NOT NULL COMMENT 'Whether the snapshot ended the states of all other sub-tasks',
  `seen` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON array of the states in table properties that this entry comes after',
  `content` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON of the watermark and definition, or of the cutoff',
  PRIMARY KEY (`table_key`,`entry_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `t_etl_v2_watch` (
  `main_key` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'main_code, trimmed and in lower case',
  `main_code` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'The main task that a watched directory feeds',
  `kind` varchar(32) COLLATE utf8mb4_bin NOT NULL COMMENT 'create_table or aging',
  `directory` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'The watched directory. Empty once that names another main task',
  `stamp` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'Modification time and size of sql.yaml, and a hash of the two config files',
  `digest` varchar(64) COLLATE utf8mb4_bin NOT NULL COMMENT 'SHA-256 of the sql.yaml and config.yaml that the rows came from',
  `spark_conf` longtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON of the Spark properties that app-config.yaml gives',
  `owns_main` tinyint(1) NOT NULL COMMENT 'Whether the watcher made the row in t_etl_v2_main',
  `revision` bigint NOT NULL COMMENT 'Counts the changes that became rows',
  `changed_at` datetime(3) NOT NULL COMMENT 'When the last one did, in UTC',
  `wanted` bigint NOT NULL DEFAULT '0' COMMENT 'Counts the changes and cron firings, each of which asks for a run',
  `submitted` bigint NOT NULL DEFAULT '0' COMMENT 'What wanted was at the last submission',
  `served` bigint NOT NULL DEFAULT '0' COMMENT 'What wanted was at the last submission that succeeded',
  `submitted_after_run` bigint NOT NULL DEFAULT '0' COMMENT 'The latest run_number of the task at the last submission',
  `error` longtext COLLATE utf8mb4_bin COMMENT 'Why the last submission failed',
  PRIMARY KEY (`main_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_watch VALUES ('icebergagingtask', 'icebergAgingTask', 'aging', 'viewfs://site/data/aging', '1799088981043 124 7c2fcd29c362676740ee5c8dc982669fc42dc97b272f82c5c98dce97743db343', 'd60f048c9c6047e4ed35f8595d5b889c243d05eb0ceedc1d4630621bdc74d262', '{"spark.app.name":"icebergAgingTask","spark.driver.cores":"1","spark.driver.memory":"2g","spark.executor.cores":"1","spark.executor.instances":"2","spark.executor.memory":"2g"}', '1', '1', '2027-01-04 18:56:22.175', '1', '1', '1', '0', NULL);
CREATE TABLE `t_etl_v2_watch_sub` (
  `main_key` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'main_code, trimmed and in lower case',
  `sub_key` varchar(255) COLLATE utf8mb4_bin NOT NULL COMMENT 'The sub_code, likewise, of a row that the watcher made and may change',
  PRIMARY KEY (`main_key`,`sub_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO t_etl_v2_watch_sub VALUES ('icebergagingtask', 'orders');
