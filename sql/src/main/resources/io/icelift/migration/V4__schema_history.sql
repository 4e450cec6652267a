DELETE FROM t_etl_v2_schema;
INSERT INTO t_etl_v2_schema (version) VALUES (4);
