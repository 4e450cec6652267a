table_name: "ods.orders"
schema:
  columns:
    - {name: id, type: long, nullable: false}
    - {name: customer_id, type: long, nullable: false}
    - {name: placed_at, type: timestamp, nullable: false}
    - {name: total, type: "decimal(12,2)", doc: "with tax"}
    - {name: tags, type: "list<string>"}
    - name: ship_to
      type: struct
      fields:
        - {name: city, type: string}
        - {name: postcode, type: string}
key: [id]
partition_spec:
  - {field: placed_at, transform: month}
  - {field: customer_id, transform: "bucket[16]"}
sort_order:
  - {field: placed_at, direction: desc}
