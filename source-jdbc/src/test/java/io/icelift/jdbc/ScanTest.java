package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.testkit.Server;
import io.icelift.watermark.Window;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScanTest {
  @ParameterizedTest
  @EnumSource
  void describesObservesAndReadsATable(Server server) {
    try (Fixture fixture =
        new Fixture(
            server,
            "CREATE TABLE orders (id BIGINT PRIMARY KEY, note VARCHAR(20), price DECIMAL(10,2) NOT NULL, placed DATE)",
            "INSERT INTO orders VALUES (1, 'é', 1.50, '2024-05-01'), (2, NULL, -2, NULL), (3, '', 0, '2099-01-01')")) {
      JdbcTable table = fixture.open("orders");

      assertThat(table.description().schema().asStruct())
          .isEqualTo(
              Types.StructType.of(
                  NestedField.required(1, "id", Types.LongType.get()),
                  NestedField.optional(2, "note", Types.StringType.get()),
                  NestedField.required(3, "price", Types.DecimalType.of(10, 2)),
                  NestedField.optional(4, "placed", Types.DateType.get())));
      assertThat(table.description().primaryKey()).containsExactly("id");
      assertThat(table.observe("placed", new Window("placed", null, null), null).largest())
          .hasToString("2024-05-01");
      assertThat(read(table, columns("id", "note", "price", "placed"), 3))
          .containsExactly(
              List.of("1|é|1.50|2024-05-01"),
              List.of("2|NULL|-2.00|NULL"),
              List.of("3||0.00|2099-01-01"));
    }
  }
}
