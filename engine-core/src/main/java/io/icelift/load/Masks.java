package io.icelift.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icelift.column.ColumnRules;
import io.icelift.column.Mask;
import io.icelift.column.MaskKey;
import io.icelift.config.Cells;
import io.icelift.config.ColumnOptions;
import io.icelift.config.SecretReferences;
import io.icelift.config.TaskOptions;
import io.icelift.engine.QueryShape;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Secrets;
import io.icelift.error.Suggestions;
import io.icelift.lineage.Derivation;
import io.icelift.sql.ClearValues;
import io.icelift.sql.SqlSyntax;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Fits the option {@code mask} to a load's columns, and refuses what would let a clear value
 * through.
 */
final class Masks {
  private Masks() {}

  /**
   * The masks by column, as the source or query spells it.
   *
   * @param known all its columns, also those that are left out
   */
  static Map<String, Mask> of(TaskOptions options, List<String> known, Schema read, String owner) {
    Map<String, Mask> masks = new HashMap<>();
    options
        .columnOptions()
        .masks()
        .forEach(
            (column, mask) -> {
              List<String> named =
                  known.stream().filter(name -> Columns.fold(name).equals(column)).toList();
              if (named.isEmpty()) {
                throw new Problem(
                        "options.mask",
                        column,
                        "not a column of "
                            + owner
                            + ". "
                            + Suggestions.forName(column, known)
                            + " If it is the main task's mask and not meant for this sub-task, write mask: {"
                            + column
                            + ": none} here.")
                    .failure();
              }
              named.forEach(name -> masks.put(name, mask));
            });
    for (NestedField column : read.columns()) {
      Mask mask = masks.get(column.name());
      if (mask != null && !mask.accepts(column.type())) {
        throw problem(
            column.name(),
            mask,
            "does not take the type "
                + column.type()
                + ". Use set_null or drop, or CAST the column to text in a query.");
      }
    }
    options
        .columnTypes()
        .forEach(
            (column, type) -> {
              Mask mask = options.columnOptions().masks().get(Columns.fold(column));
              if (mask != null && mask.givesText() && !type.equals(Types.StringType.get())) {
                throw problem(
                    column,
                    mask,
                    "gives text, and column_types asks for " + type + ". Remove that entry.");
              }
            });
    return masks;
  }

  /** Null unless a mask needs it. It is looked up only now, where the load runs. */
  static @Nullable MaskKey key(ColumnOptions options) {
    if (!options.masks().containsValue(Mask.HASH)) {
      return null;
    }
    String reference = requireNonNull(options.maskKey());
    try {
      // An editor's byte-order mark or a stray space must not change every hash.
      String secret = Cells.trim(SecretReferences.resolve(reference));
      if (secret.length() < MaskKey.SHORTEST || secret.chars().anyMatch(Character::isISOControl)) {
        throw new IllegalArgumentException(
            "the key must be one line of at least "
                + MaskKey.SHORTEST
                + " characters, in UTF-8. Make one with: openssl rand -hex 32");
      }
      Secrets.register(secret);
      return new MaskKey(secret);
    } catch (IllegalArgumentException e) {
      throw new Problem("options.mask_key", reference, String.valueOf(e.getMessage())).failure();
    }
  }

  /** Refuses masks whose clear values would reach the watermark, or another column. */
  static void checkCover(LoadInput input) {

    Map<String, Mask> masks = input.rules().masks();
    masks.forEach(
        (column, mask) -> {
          if (input.incr() != null && showsInWatermark(input, column, input.incr().name())) {
            throw problem(
                column,
                mask,
                "this is, or is made of, the incr_field, whose clear values go into the watermark and the run history. Choose another incr_field, or set write_mode to replace.");
          }
          for (String other : Columns.names(input.read())) {
            if (!masks.containsKey(other)
                && !Collections.disjoint(copied(input, column), copied(input, other))) {
              throw problem(
                  column,
                  mask,
                  "the query gives the same values as "
                      + other
                      + ", in the clear. Mask that column too, or leave it out.");
            }
          }
        });
    if (!masks.isEmpty() && input.config().syntax() == SqlSyntax.TRINO) {
      new ClearValues(input.sql().text(), input.sql().syntax(), masks.keySet())
          .refuseRisks("Trino's web UI and logs");
    }
  }

  /** A column that is made of the incr_field hides nothing if that is loaded in the clear too. */
  private static boolean showsInWatermark(LoadInput input, String column, String incr) {
    QueryShape query = input.query();
    Map<String, String> origins = query == null ? Map.of() : query.passedThrough();
    if (incr.equalsIgnoreCase(origins.getOrDefault(column, column))) {
      return true;
    }
    boolean loadedClear =
        Columns.names(input.read()).stream()
            .anyMatch(
                name -> incr.equals(origins.get(name)) && !input.rules().masks().containsKey(name));
    return query != null
        && !origins.containsKey(column)
        && !loadedClear
        && new ClearValues(input.sql().text(), input.sql().syntax(), Set.of(column))
            .names()
            .contains(Columns.fold(incr));
  }

  /** The columns of the source, or of any other table, that a query's column gives unchanged. */
  private static Set<Object> copied(LoadInput input, String column) {
    QueryShape query = input.query();
    if (query == null) {
      return Set.of();
    }
    return Stream.<Object>concat(
            Stream.ofNullable(query.passedThrough().get(column)),
            query.provenance().columns().getOrDefault(column, Set.of()).stream()
                .filter(origin -> origin.how() == Derivation.IDENTITY))
        .collect(toSet());
  }

  /** What a definition keeps of the masks. */
  static Map<String, String> fingerprints(ColumnRules rules) {
    Map<String, String> prints = new TreeMap<>();
    rules
        .masks()
        .forEach(
            (column, mask) ->
                prints.put(
                    Columns.fold(column),
                    mask == Mask.HASH
                        ? mask + ":" + requireNonNull(rules.key()).id()
                        : mask.toString()));
    return prints;
  }

  /**
   * The target's columns that were loaded under another mask or key than today's, or under none.
   */
  static List<String> changed(Map<String, String> before, LoadInput input, Schema target) {
    Map<String, String> now = fingerprints(input.rules());
    return Columns.names(target).stream()
        .filter(
            column ->
                !Objects.equals(before.get(Columns.fold(column)), now.get(Columns.fold(column))))
        .filter(
            column ->
                now.containsKey(Columns.fold(column))
                    || Columns.find(input.columns(), column).isPresent())
        .toList();
  }

  static IceliftException problem(String column, Mask mask, String message) {
    return new Problem("options.mask." + column, mask.toString(), message).failure();
  }
}
