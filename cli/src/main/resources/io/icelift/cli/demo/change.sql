UPDATE orders SET status = 'refunded', updated_at = LOCALTIMESTAMP WHERE id IN (7, 8, 9);
INSERT INTO orders VALUES
  (1001, 3, 4, 10, 'paid', LOCALTIMESTAMP), (1002, 3, 2, 20, 'paid', LOCALTIMESTAMP);
