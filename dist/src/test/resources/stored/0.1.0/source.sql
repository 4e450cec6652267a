CREATE TABLE `clicks` (
  `id` bigint NOT NULL,
  `page` text,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO clicks VALUES ('1', 'home');
INSERT INTO clicks VALUES ('2', '首页');
INSERT INTO clicks VALUES ('3', 'cart');
CREATE TABLE `customers` (
  `id` int NOT NULL,
  `phone` varchar(20) DEFAULT NULL,
  `card` varchar(20) DEFAULT NULL,
  `ts` datetime DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO customers VALUES ('1', '13800000001', 'c1', '2024-04-01 00:00:00');
INSERT INTO customers VALUES ('2', '13900000002', 'c2', '2024-05-02 00:00:00');
CREATE TABLE `orders` (
  `id` bigint NOT NULL,
  `status` varchar(9) DEFAULT NULL,
  `total` decimal(9,2) DEFAULT NULL,
  `placed` date DEFAULT NULL,
  `ts` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO orders VALUES ('1', 'paid', '1.10', '1990-01-01', '2024-04-01 00:00:00');
INSERT INTO orders VALUES ('2', 'paid', '2.20', '2024-04-02', '2024-05-02 00:00:00');
INSERT INTO orders VALUES ('3', 'new', '3.30', '2024-04-03', '2024-04-03 00:00:00');
INSERT INTO orders VALUES ('4', 'new', '4.40', '2024-05-01', '2024-05-01 00:00:00');
CREATE TABLE `payment_0` (
  `id` int NOT NULL,
  `cents` int DEFAULT NULL,
  `ts` datetime DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO payment_0 VALUES ('2', '200', '2024-04-01 00:00:00');
INSERT INTO payment_0 VALUES ('4', '401', '2024-05-02 00:00:00');
CREATE TABLE `payment_1` (
  `id` int NOT NULL,
  `cents` int DEFAULT NULL,
  `ts` datetime DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO payment_1 VALUES ('1', '100', '2024-04-01 00:00:00');
INSERT INTO payment_1 VALUES ('3', '300', '2024-04-20 00:00:00');
CREATE TABLE `stock` (
  `item` varchar(9) NOT NULL,
  `units` int DEFAULT NULL,
  PRIMARY KEY (`item`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3;
INSERT INTO stock VALUES ('ice', '9');
