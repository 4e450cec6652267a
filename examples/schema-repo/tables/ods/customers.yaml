table_name: "ods.customers"
schema:
  columns:
    - {name: id, type: long, doc: "customer id", nullable: false}
    - {name: signed_up, type: timestamp, nullable: false}
    - {name: verified, type: boolean, nullable: false, default: false}
partition_spec:
  - {field: signed_up, transform: day}
table_properties: {"format-version": "2"}
