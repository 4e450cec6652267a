package io.icelift.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.icelift.config.ColumnOptions;
import io.icelift.config.Datasource;
import io.icelift.config.Lookback;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Cancellation;
import io.icelift.engine.RowCursor;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A scratch database with a source on it, and short ways to read from it. */
final class Fixture implements AutoCloseable {
  static final ZoneId BUSINESS_ZONE = ZoneId.of("Asia/Kolkata");
  static final TaskOptions DEFAULTS = options(TaskOptions.InvalidValues.FAIL, Map.of(), null);
  static final TaskOptions SET_NULL = options(TaskOptions.InvalidValues.SET_NULL, Map.of(), null);

  final ScratchDatabase database;
  private final List<JdbcSource> sources = new ArrayList<>();
  private JdbcSource source;

  Fixture(Server server, String... statements) {
    database = server.newDatabase();
    database.execute(statements);
    connect(database.url());
  }

  static TaskOptions options(
      TaskOptions.InvalidValues invalid, Map<String, Type> types, String splitBy) {
    return new TaskOptions(
        new Lookback(Duration.ZERO, 0),
        TaskOptions.OnChange.REREAD,
        false,
        null,
        false,
        true,
        List.of(),
        List.of(),
        types,
        ColumnOptions.NONE,
        invalid,
        TaskOptions.SchemaDrift.EVOLVE,
        true,
        splitBy,
        0,
        null,
        Map.of(),
        List.of(),
        Map.of());
  }

  static TaskOptions asText(String column) {
    return options(TaskOptions.InvalidValues.FAIL, Map.of(column, Types.StringType.get()), null);
  }

  static TaskOptions splitBy(String column) {
    return options(TaskOptions.InvalidValues.FAIL, Map.of(), column);
  }

  static Datasource datasource(
      String url, String user, String password, int maxConnections, Duration readTimeout) {
    return new Datasource(
        "shop", url, user, password, maxConnections, null, Map.of(), readTimeout, 0);
  }

  /** From now on, tables are opened through a new source. */
  JdbcSource connect(Datasource datasource, ZoneId zone) {
    source = new JdbcSource(datasource, zone);
    sources.add(source);
    return source;
  }

  JdbcSource connect(String url) {
    return connect(url, database.user(), 8, Duration.ofSeconds(30));
  }

  JdbcSource connect(String url, String user, int maxConnections, Duration readTimeout) {
    return connect(datasource(url, user, "", maxConnections, readTimeout), BUSINESS_ZONE);
  }

  JdbcSource source() {
    return source;
  }

  JdbcTable open(String table) {
    return open(table, DEFAULTS);
  }

  JdbcTable open(String table, TaskOptions options) {
    return source.open(List.of(table), options, new Cancellation());
  }

  /** Fills table {@code numbers(n)} with 1 to the count. */
  Fixture withNumbers(int count) {
    database.execute(
        "CREATE TABLE numbers (n BIGINT PRIMARY KEY)",
        database.server() == Server.MYSQL ? "SET cte_max_recursion_depth = " + count : "SELECT 1",
        "INSERT INTO numbers "
            + switch (database.server()) {
              case H2 -> "SELECT * FROM SYSTEM_RANGE(1, " + count + ")";
              case POSTGRESQL -> "SELECT generate_series(1, " + count + ")";
              case MYSQL ->
                  "WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < "
                      + count
                      + ") SELECT n FROM s";
            });
    return this;
  }

  static ScanRequest columns(String... columns) {
    return within(Expressions.alwaysTrue(), columns);
  }

  static ScanRequest within(Expression window, String... columns) {
    return new ScanRequest(List.of(columns), window, Expressions.alwaysTrue(), null, false);
  }

  static ScanRequest where(String condition, String... columns) {
    return new ScanRequest(
        List.of(columns), Expressions.alwaysTrue(), Expressions.alwaysTrue(), condition, false);
  }

  /** A cursor over a scan that has one split. */
  static RowCursor cursor(JdbcTable table, ScanRequest request) {
    return table.scan(request, 1).splits().get(0).open();
  }

  static List<String> read(JdbcTable table, ScanRequest request) {
    return read(table, request, 1).get(0);
  }

  /** The rows of each split, as text with "|" between the cells. */
  static List<List<String>> read(JdbcTable table, ScanRequest request, int connections) {
    try (JdbcScan scan = table.scan(request, connections)) {
      return scan.splits().stream().map(split -> read(table, request, split)).toList();
    }
  }

  static List<String> read(JdbcTable table, ScanRequest request, JdbcSplit split) {
    List<Type> types = new ArrayList<>();
    request
        .columns()
        .forEach(name -> types.add(table.description().schema().asStruct().field(name).type()));
    types.add(Types.BooleanType.get());
    List<String> rows = new ArrayList<>();
    try (RowCursor cursor = split.open()) {
      while (cursor.next()) {
        StructLike row = cursor.row();
        rows.add(
            IntStream.range(0, row.size())
                .mapToObj(i -> show(types.get(i), row.get(i, Object.class)))
                .collect(joining("|")));
      }
    }
    return rows;
  }

  /** Also checks that the value has the class, and the scale, that its type calls for. */
  private static String show(Type type, Object value) {
    if (value == null) {
      return "NULL";
    }
    if (!type.typeId().javaClass().isInstance(value)
        || (type instanceof Types.DecimalType decimal
            && ((BigDecimal) value).scale() != decimal.scale())) {
      throw new AssertionError(value + " is not encoded as " + type);
    }
    return switch (type.typeId()) {
      case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
      case TIMESTAMP ->
          DateTimeUtil.timestampFromMicros((Long) value)
              + (((Types.TimestampType) type).shouldAdjustToUTC() ? "Z" : "");
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case BINARY -> HexFormat.of().formatHex(ByteBuffers.toByteArray((ByteBuffer) value));
      case LIST ->
          ((List<?>) value)
              .stream()
                  .map(element -> show(type.asListType().elementType(), element))
                  .toList()
                  .toString();
      default -> value.toString();
    };
  }

  static IceliftException failure(Fault fault, ThrowingCallable call) {
    IceliftException failure = catchThrowableOfType(IceliftException.class, call);
    assertThat(failure).as("a failure").isNotNull();
    assertThat(failure.fault()).as(failure.getMessage()).isEqualTo(fault);
    return failure;
  }

  /** Waits for something that a server does in its own time. */
  static void await(String what, BooleanSupplier happened) {
    long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
    while (!happened.getAsBoolean()) {
      assertThat(System.nanoTime() - deadline).as(what).isNegative();
      new Cancellation().sleep(Duration.ofMillis(20));
    }
  }

  @Override
  public void close() {
    sources.forEach(JdbcSource::close);
    database.close();
  }
}
