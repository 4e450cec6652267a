package io.icelift.trino.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.column.AddedColumn;
import io.icelift.column.ColumnRules;
import io.icelift.column.Mask;
import io.icelift.column.MaskKey;
import io.icelift.error.Problem;
import io.icelift.settings.TrinoSettings;
import io.icelift.sql.SqlSyntax;
import io.icelift.trino.sql.Sql;
import io.icelift.watermark.Mark;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** {@link ColumnRules} in Trino's SQL. */
final class Masks {
  private static final String KEY_TABLE = "t_etl_v2_mask_key";

  private Masks() {}

  /** The value that a column has under the rules. */
  static String apply(ColumnRules rules, NestedField column, String value, TrinoSettings trino) {
    Mask mask = rules.masks().get(column.name());
    if (mask == null) {
      return value;
    }
    String text = "CAST(" + value + " AS varchar)";
    return switch (mask) {
      case HASH ->
          "lower(to_hex(hmac_sha256(%s, %s)))"
              .formatted(
                  column.type().typeId() == Type.TypeID.BINARY ? value : "to_utf8(" + text + ")",
                  key(requireNonNull(rules.key()), trino));
      case PHONE, ID_NUMBER ->
          mask.shown().stream()
              .map(
                  shown ->
                      "WHEN length(%1$s) >= %2$d THEN rpad(substr(%1$s, 1, %3$d), length(%1$s) - %4$d, '*') || substr(%1$s, length(%1$s) - %4$d + 1)"
                          .formatted(text, shown.leastLength(), shown.head(), shown.tail()))
              .collect(joining(" ", "CASE ", " END"));
      case EMAIL -> {
        String domain = "regexp_extract(" + text + ", '@[A-Za-z0-9.-]+\\z')";
        yield "IF(%1$s = '', '', substr(%1$s, 1, IF(length(%1$s) - length(%2$s) >= %3$d, 1, 0)) || '***' || coalesce(%2$s, ''))"
            .formatted(text, domain, Mask.EMAIL_SHORTEST_WITH_INITIAL);
      }
      case SET_NULL -> Sql.cast("NULL", column.type());
      case DROP, NONE -> throw new IllegalArgumentException(mask + " is no engine's business");
    };
  }

  static String value(AddedColumn column) {
    return Sql.cast(
        Mark.Kind.of(column.type())
            .map(kind -> Sql.literal(Mark.of(kind, (Number) column.value())))
            .orElseGet(() -> Sql.text(column.text())),
        column.type());
  }

  /**
   * Trino shows a query's text, parameters and session properties to others, but not the rows that
   * it reads. So the key comes from a table, and the query has only its id.
   */
  private static String key(MaskKey key, TrinoSettings trino) {
    if (trino.maskKeySchema().isEmpty()) {
      throw new Problem(
              "options.mask",
              Mask.HASH.toString(),
              "Trino would show the key in the query's text. Put the key into the column secret of a table %s that only Icelift's user may read, and name its schema in the setting trino.mask_key_schema. Or use engine_type SPARK."
                  .formatted(KEY_TABLE))
          .failure();
    }
    String missing =
        Sql.failure(
            "Cannot hash ",
            Map.of(),
            ": %s.%s does not hold mask_key. Insert the key there, by another way than Trino."
                .formatted(String.join(".", trino.maskKeySchema()), KEY_TABLE));
    return "(SELECT to_utf8(coalesce(max(secret), %s)) FROM %s.%s WHERE starts_with(lower(to_hex(hmac_sha256(to_utf8(%s), to_utf8(nullif(secret, ''))))), %s))"
        .formatted(
            missing,
            SqlSyntax.TRINO.quoteName(trino.maskKeySchema()),
            KEY_TABLE,
            Sql.text(MaskKey.ID_TEXT),
            Sql.text(key.id()));
  }
}
