package io.icelift.dist.harness;

import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** A row as text that is the same for the same values, from a source or from the lake. */
public final class RowText {
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

  private RowText() {}

  /** A source table's rows, sorted. */
  public static List<String> of(ScratchDatabase source, String table) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = source.connect();
        Statement statement = connection.createStatement()) {
      if (source.server() == Server.MYSQL) {
        statement.execute("SET time_zone = '+00:00'");
      }
      ResultSet results = statement.executeQuery("SELECT * FROM " + table);
      while (results.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          row.add(text(value(results, i)));
        }
        rows.add(row.toString());
      }
    }
    return rows.stream().sorted().toList();
  }

  /** Goes by the schema: a record from a file with deletes carries its position as well. */
  static String of(Record record, Schema schema) {
    StringJoiner row = new StringJoiner("|");
    for (int i = 0; i < schema.columns().size(); i++) {
      row.add(text(record.get(i)));
    }
    return row.toString();
  }

  private static @Nullable Object value(ResultSet results, int column) throws SQLException {
    return switch (results.getMetaData().getColumnTypeName(column)) {
      case "timestamptz" -> results.getObject(column, OffsetDateTime.class);
      case "timestamp", "TIMESTAMP", "DATETIME" -> results.getObject(column, LocalDateTime.class);
      case "date", "DATE" -> results.getObject(column, LocalDate.class);
      default -> results.getObject(column);
    };
  }

  private static String text(@Nullable Object value) {
    if (value instanceof OffsetDateTime instant) {
      return TIMESTAMP.format(instant.withOffsetSameInstant(ZoneOffset.UTC));
    }
    if (value instanceof LocalDateTime time) {
      return TIMESTAMP.format(time);
    }
    if (value instanceof ByteBuffer buffer) {
      return text(ByteBuffers.toByteArray(buffer));
    }
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value instanceof String string ? "'" + string + "'" : String.valueOf(value);
  }
}
