-- The demo's config rows. It touches no others.
DELETE FROM t_etl_v2_sub WHERE main_code = 'icelift_demo';
DELETE FROM t_etl_v2_main WHERE main_code = 'icelift_demo';
DELETE FROM t_etl_v2_datasource WHERE source_db = 'icelift_demo';

INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username) VALUES ('icelift_demo', @shop_url, 'sa');

INSERT INTO t_etl_v2_main (main_code, engine_type, source_db, task_status)
VALUES ('icelift_demo', 'SPARK', 'icelift_demo', 1);

INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, incr_field, custom_sql) VALUES
  ('icelift_demo', 'shops', 'shops', 'iceberg.icelift_demo.shops', NULL, NULL),
  ('icelift_demo', 'products', 'products', 'iceberg.icelift_demo.products', NULL, NULL),
  ('icelift_demo', 'orders', 'orders', 'iceberg.icelift_demo.orders', 'updated_at', NULL),
  ('icelift_demo', 'sales', NULL, 'iceberg.icelift_demo.sales', NULL,
'SELECT s.name AS shop, count(*) AS orders, sum(o.quantity * p.price) AS revenue
FROM iceberg.icelift_demo.orders o
JOIN iceberg.icelift_demo.products p ON p.id = o.product_id
JOIN iceberg.icelift_demo.shops s ON s.id = o.shop_id
WHERE o.status = ''paid''
GROUP BY s.name');
