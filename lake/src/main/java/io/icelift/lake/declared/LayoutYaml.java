package io.icelift.lake.declared;

import static java.util.Objects.requireNonNull;

import io.icelift.config.PartitionTerm;
import io.icelift.error.Suggestions;
import io.icelift.lake.schema.Partitioning;
import io.icelift.load.Columns;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Reads the parts of a table's YAML that name its columns: key, partitioning and sort order. */
record LayoutYaml(Schema schema, Set<Integer> deprecated) {
  private static final Pattern TRANSFORM =
      Pattern.compile("([a-z_]+)\\s*(?:[(\\[]\\s*(\\d{1,9})\\s*[)\\]])?");
  private static final List<String> PLAIN = List.of("identity", "year", "month", "day", "hour");
  private static final List<String> SIZED = List.of("bucket", "truncate");

  Schema keyed(Place key) {
    Set<Integer> ids = new HashSet<>();
    for (Place entry : key.elements()) {
      NestedField column = column(entry);
      if (column.isOptional()) {
        throw entry.refusal(
            column.name() + " is nullable, which a key cannot be. Give it nullable: false.");
      }
      ids.add(column.fieldId());
    }
    return key.checked(() -> new Schema(schema.columns(), ids));
  }

  PartitionSpec spec(Place list) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (Place entry : list.elements()) {
      Function<String, Place> keys = entry.fields("field", "transform");
      String column = schema.findColumnName(column(keys.apply("field")).fieldId());
      PartitionTerm term = term(column, keys.apply("transform"));
      entry.checked(() -> Partitioning.add(spec, column, term).build());
    }
    return spec.build();
  }

  SortOrder sortOrder(Place list) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    for (Place entry : list.elements()) {
      Function<String, Place> keys = entry.fields("field", "transform", "direction", "nulls");
      String column = schema.findColumnName(column(keys.apply("field")).fieldId());
      PartitionTerm term = term(column, keys.apply("transform"));
      boolean ascending = choice(keys.apply("direction"), "asc", "desc", true);
      NullOrder nulls =
          choice(keys.apply("nulls"), "first", "last", ascending)
              ? NullOrder.NULLS_FIRST
              : NullOrder.NULLS_LAST;
      entry.checked(
          () ->
              order
                  .sortBy(
                      Expressions.transform(column, Transforms.fromString(transformName(term))),
                      ascending ? SortDirection.ASC : SortDirection.DESC,
                      nulls)
                  .build());
    }
    return order.build();
  }

  private NestedField column(Place place) {
    place.requiredText();
    String name = requireNonNull(place.text());
    NestedField column = schema.caseInsensitiveFindField(name);
    if (column == null) {
      throw place.refusal(
          "'"
              + name
              + "' is not a column. "
              + Suggestions.forName(name, schema.idToName().values()));
    }
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    if (Stream.iterate(column.fieldId(), Objects::nonNull, parents::get)
        .anyMatch(deprecated::contains)) {
      throw place.refusal(name + " is deprecated. Remove it here, or keep the column.");
    }
    return column;
  }

  private static PartitionTerm term(String column, Place transform) {
    String text = transform.isPresent() ? Columns.fold(transform.requiredText()) : "identity";
    Matcher parts = TRANSFORM.matcher(text);
    String name = parts.lookingAt() ? parts.group(1).replaceFirst("s$", "") : text;
    if (!PLAIN.contains(name) && !SIZED.contains(name)) {
      throw transform.refusal(
          "'"
              + text
              + "' is not a transform. "
              + Suggestions.forName(name, Stream.concat(PLAIN.stream(), SIZED.stream()).toList()));
    }
    int width = parts.matches() && parts.group(2) != null ? Integer.parseInt(parts.group(2)) : 0;
    if (!parts.matches() || (SIZED.contains(name) ? width == 0 : parts.group(2) != null)) {
      throw transform.refusal(
          SIZED.contains(name)
              ? "give a number above 0, like \"" + name + "[16]\"."
              : "write just " + name + ".");
    }
    return new PartitionTerm(
        PartitionTerm.Kind.valueOf(name.toUpperCase(Locale.ROOT)), column, width);
  }

  private static String transformName(PartitionTerm term) {
    return Columns.fold(term.kind().name()) + (term.width() == 0 ? "" : "[" + term.width() + "]");
  }

  private static boolean choice(Place place, String yes, String no, boolean otherwise) {
    if (!place.isPresent()) {
      return otherwise;
    }
    String text = Columns.fold(place.requiredText());
    if (!text.equals(yes) && !text.equals(no)) {
      throw place.refusal("write " + yes + " or " + no + ".");
    }
    return text.equals(yes);
  }
}
