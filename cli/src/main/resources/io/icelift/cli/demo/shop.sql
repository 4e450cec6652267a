-- The sample source, made anew by every demo.
DROP ALL OBJECTS;

CREATE TABLE shops (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL);
INSERT INTO shops VALUES (1, 'Harbour'), (2, 'Old Town'), (3, 'Airport');

CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, price DECIMAL(8, 2) NOT NULL);
INSERT INTO products VALUES
  (1, 'Green tea', 4.50), (2, 'Coffee beans', 12.00), (3, 'Teapot', 23.90),
  (4, 'Hand grinder', 38.00), (5, 'Mug', 7.25);

CREATE TABLE orders (
  id BIGINT PRIMARY KEY,
  shop_id INT NOT NULL,
  product_id INT NOT NULL,
  quantity INT NOT NULL,
  status VARCHAR(10) NOT NULL,
  updated_at TIMESTAMP NOT NULL
);
INSERT INTO orders
SELECT n, 1 + MOD(n * n + n / 7, 3), 1 + MOD(n, 5), 1 + MOD(n, 4), 'paid',
  DATEADD(HOUR, n, TIMESTAMP '2024-01-01 00:00:00')
FROM SYSTEM_RANGE(1, 1000) AS numbers (n);
