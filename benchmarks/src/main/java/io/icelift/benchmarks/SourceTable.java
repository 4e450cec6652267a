package io.icelift.benchmarks;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.Customer;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.TextPool;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A table of TPC-H data. Each also has {@code amount}, which updates change, and an indexed {@code
 * updated_at}, spread over a year without regard to the key.
 *
 * @param columns as SQL, the key first
 * @param number an integer column that numbers the rows
 * @param large whether the baseline should read it in two partitions
 */
record SourceTable(
    String name,
    String columns,
    List<String> key,
    String number,
    boolean large,
    Supplier<Stream<? extends List<?>>> rows) {
  private static final String ORDER_COLUMNS =
      "o_orderkey BIGINT, o_custkey BIGINT, o_orderstatus VARCHAR(1), amount DECIMAL(15,2), o_orderdate DATE,"
          + " o_orderpriority VARCHAR(15), o_clerk VARCHAR(15), o_shippriority INT, o_comment VARCHAR(79)";

  static SourceTable lineitem(double scale) {
    return new SourceTable(
        "lineitem",
        "l_orderkey BIGINT, l_linenumber INT, l_partkey BIGINT, l_suppkey BIGINT, amount DECIMAL(15,2), l_extendedprice DECIMAL(15,2),"
            + " l_discount DECIMAL(15,2), l_tax DECIMAL(15,2), l_returnflag VARCHAR(1), l_linestatus VARCHAR(1), l_shipdate DATE,"
            + " l_commitdate DATE, l_receiptdate DATE, l_shipinstruct VARCHAR(25), l_shipmode VARCHAR(10), l_comment VARCHAR(44)",
        List.of("l_orderkey", "l_linenumber"),
        "l_orderkey",
        true,
        () -> stream(new LineItemGenerator(scale, 1, 1)).map(SourceTable::cells));
  }

  /** Takes the first rows of one of a thousand parts, or of the whole if {@code part} is zero. */
  static SourceTable orders(String name, int part, int count) {
    return new SourceTable(
        name,
        ORDER_COLUMNS,
        List.of("o_orderkey"),
        "o_orderkey",
        count > 100_000,
        () -> orders(part, count).map(SourceTable::cells));
  }

  /** Orders with one more column, which comes first. */
  static SourceTable ordersWith(
      String column, boolean isKey, int count, Function<Order, Object> value) {
    return new SourceTable(
        "orders",
        column + ", " + ORDER_COLUMNS,
        List.of(isKey ? column.split(" ")[0] : "o_orderkey"),
        "o_orderkey",
        true,
        () ->
            orders(0, count)
                .map(
                    order ->
                        Stream.concat(Stream.of(value.apply(order)), cells(order).stream())
                            .toList()));
  }

  /** 200 columns: the order, and 190 more of four types. */
  static SourceTable wide(int count) {
    List<String> types = List.of("INT", "DECIMAL(15,2)", "VARCHAR(20)", "DATE");
    String more =
        IntStream.range(0, 190)
            .mapToObj(i -> ", c" + i + " " + types.get(i % 4))
            .collect(joining());
    return new SourceTable(
        "orders",
        ORDER_COLUMNS + more,
        List.of("o_orderkey"),
        "o_orderkey",
        true,
        () ->
            orders(0, count)
                .map(
                    order ->
                        Stream.concat(
                                cells(order).stream(),
                                IntStream.range(0, 190).mapToObj(i -> filler(order, i)))
                            .toList()));
  }

  /** Orders with Chinese text, and a third of the other cells NULL. */
  static SourceTable sparse(int count) {
    return new SourceTable(
        "orders",
        ORDER_COLUMNS,
        List.of("o_orderkey"),
        "o_orderkey",
        true,
        () -> orders(0, count).map(SourceTable::sparseCells));
  }

  static SourceTable customer() {
    return new SourceTable(
        "customer",
        "c_custkey BIGINT, c_name VARCHAR(25), c_nationkey INT, amount DECIMAL(15,2), c_mktsegment VARCHAR(10)",
        List.of("c_custkey"),
        "c_custkey",
        false,
        () -> stream(new CustomerGenerator(1, 1, 1)).map(SourceTable::cells));
  }

  /** About 8 kB of TPC-H's text. */
  static String longText(Order order) {
    int start = (int) (order.getOrderKey() * 7919 % 100_000_000);
    return TextPool.getDefaultTextPool().getText(start, start + 8000);
  }

  private static Stream<Order> orders(int part, int count) {
    return stream(part == 0 ? new OrderGenerator(10, 1, 1) : new OrderGenerator(10, part, 1000))
        .limit(count);
  }

  private static Object filler(Order order, int column) {
    long mixed = order.getCustomerKey() * (column + 1);
    return switch (column % 4) {
      case 0 -> mixed % 100_000;
      case 1 -> BigDecimal.valueOf(mixed % 1_000_000, 2);
      case 2 -> "value " + mixed % (10L * column);
      default -> LocalDate.ofEpochDay(order.getOrderDate() + column);
    };
  }

  private static List<@Nullable Object> sparseCells(Order order) {
    List<@Nullable Object> cells = new ArrayList<>(cells(order));
    StringBuilder comment = new StringBuilder();
    order.getComment().chars().limit(30).forEach(letter -> comment.appendCodePoint('一' + letter));
    cells.set(cells.size() - 1, comment.toString());
    SplittableRandom random = new SplittableRandom(order.getOrderKey());
    IntStream.range(1, cells.size())
        .filter(position -> random.nextInt(3) == 0)
        .forEach(position -> cells.set(position, null));
    return cells;
  }

  private static List<Object> cells(LineItem item) {
    return List.of(
        item.getOrderKey(),
        item.getLineNumber(),
        item.getPartKey(),
        item.getSupplierKey(),
        item.getQuantity(),
        BigDecimal.valueOf(item.getExtendedPriceInCents(), 2),
        BigDecimal.valueOf(item.getDiscountPercent(), 2),
        BigDecimal.valueOf(item.getTaxPercent(), 2),
        item.getReturnFlag(),
        item.getStatus(),
        LocalDate.ofEpochDay(item.getShipDate()),
        LocalDate.ofEpochDay(item.getCommitDate()),
        LocalDate.ofEpochDay(item.getReceiptDate()),
        item.getShipInstructions(),
        item.getShipMode(),
        item.getComment());
  }

  private static List<Object> cells(Order order) {
    return List.of(
        order.getOrderKey(),
        order.getCustomerKey() % 150_000 + 1,
        String.valueOf(order.getOrderStatus()),
        BigDecimal.valueOf(order.getTotalPriceInCents(), 2),
        LocalDate.ofEpochDay(order.getOrderDate()),
        order.getOrderPriority(),
        order.getClerk(),
        order.getShipPriority(),
        order.getComment());
  }

  private static List<Object> cells(Customer customer) {
    return List.of(
        customer.getCustomerKey(),
        customer.getName(),
        customer.getNationKey(),
        BigDecimal.valueOf(customer.getAccountBalanceInCents(), 2),
        customer.getMarketSegment());
  }

  private static <T> Stream<T> stream(Iterable<T> rows) {
    return StreamSupport.stream(rows.spliterator(), false);
  }
}
