package io.icelift.jdbc.dialect;

import io.icelift.jdbc.value.StandardReader.Getter;
import io.icelift.sql.SqlSyntax;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The standard catalog, with H2's own types and row counts. */
final class H2Catalog extends StandardCatalog {
  @Override
  @Nullable ColumnMapping mapping(StandardType type) {
    if (type.jdbcType() == JDBCType.ARRAY) {
      return null;
    }
    return switch (baseName(type)) {
      case "UUID", "JSON", "ENUM", "INTERVAL", "DECFLOAT" -> type.asText();
      case "GEOMETRY" -> type.read(Types.BinaryType.get(), Getter.BYTES);
      default -> type.mapping();
    };
  }

  @Override
  @Nullable KeyLiteral keyLiteral(StandardType type) {
    return switch (type.jdbcType()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> KeyLiteral.number(type.column());
      case VARCHAR, DATE, TIMESTAMP -> KeyLiteral.quoted(type.column(), SqlSyntax.STANDARD);
      default ->
          baseName(type).equals("UUID")
              ? KeyLiteral.quoted(type.column(), SqlSyntax.STANDARD)
              : null;
    };
  }

  @Override
  TableInfo.Size size(Queries queries, List<String> name) throws SQLException {
    return queries.one(
        "SELECT MAX(ROW_COUNT_ESTIMATE) FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = %s AND TABLE_NAME = %s"
            .formatted(
                SqlSyntax.STANDARD.quoteText(name.get(0)),
                SqlSyntax.STANDARD.quoteText(name.get(1))),
        row -> new TableInfo.Size(row.getLong(1), 0));
  }

  private static String baseName(StandardType type) {
    return type.name().split("[ (]")[0].toUpperCase(Locale.ROOT);
  }
}
