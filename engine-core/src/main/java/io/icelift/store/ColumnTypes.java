package io.icelift.store;

import io.icelift.maintain.MaintenanceLog;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.ibatis.type.BaseTypeHandler;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.TypeHandlerRegistry;
import org.jspecify.annotations.Nullable;

/** How the history's values are kept in columns. */
final class ColumnTypes {
  private ColumnTypes() {}

  static void register(TypeHandlerRegistry registry) {
    // Drivers pass a LocalDateTime through untouched, whatever the JVM's or the server's zone.
    registry.register(
        Instant.class,
        new Converting<Instant, LocalDateTime>(
            LocalDateTime.class,
            instant ->
                LocalDateTime.ofInstant(instant.truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC),
            time -> time.toInstant(ZoneOffset.UTC)));
    registry.register(List.class, new Converting<>(String.class, Json::write, Json::readList));
    registry.register(Map.class, new Converting<>(String.class, Json::write, Json::readMap));
    registry.register(
        MaintenanceLog.class,
        new Converting<>(String.class, MaintenanceJson::write, MaintenanceJson::read));
  }

  private static final class Converting<T, C> extends BaseTypeHandler<T> {
    private final Class<C> columnType;
    private final Function<T, C> toColumn;
    private final Function<C, T> fromColumn;

    Converting(Class<C> columnType, Function<T, C> toColumn, Function<C, T> fromColumn) {
      this.columnType = columnType;
      this.toColumn = toColumn;
      this.fromColumn = fromColumn;
    }

    @Override
    public void setNonNullParameter(PreparedStatement statement, int index, T value, JdbcType type)
        throws SQLException {
      statement.setObject(index, toColumn.apply(value));
    }

    @Override
    public @Nullable T getNullableResult(ResultSet row, String column) throws SQLException {
      return convert(row.getObject(column, columnType));
    }

    @Override
    public @Nullable T getNullableResult(ResultSet row, int index) throws SQLException {
      return convert(row.getObject(index, columnType));
    }

    @Override
    public @Nullable T getNullableResult(CallableStatement call, int index) throws SQLException {
      return convert(call.getObject(index, columnType));
    }

    private @Nullable T convert(@Nullable C value) {
      return value == null ? null : fromColumn.apply(value);
    }
  }
}
