package io.icelift.lake.declared;

import static java.util.stream.Collectors.joining;

import io.icelift.config.TableName;
import io.icelift.error.Secrets;
import io.icelift.evolution.Managed;
import io.icelift.lake.schema.Defaults;
import io.icelift.load.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Writes the YAML that declares a table just as it is. */
public final class TableExport {
  private static final Pattern PLAIN =
      Pattern.compile("(?i)(?!(?:null|true|false|yes|no|on|off)$)[a-z_][\\w.-]*");

  private final Schema schema;
  private final StringBuilder yaml = new StringBuilder();

  private TableExport(Schema schema) {
    this.schema = schema;
  }

  public static String of(TableName name, Table table) {
    TableExport export = new TableExport(Defaults.schemaOf(table));
    export.table(name, table);
    return export.yaml.toString();
  }

  private void table(TableName name, Table table) {
    String dotted =
        name.parts().stream()
            .map(
                part ->
                    part.matches("[\\p{L}\\p{Nd}_-]+") ? part : "`" + part.replace("`", "``") + "`")
            .collect(joining("."));
    line("table_name: " + text(dotted));
    line("schema:");
    line("  columns:");
    fields(schema.asStruct(), "    ");
    if (!schema.identifierFieldIds().isEmpty()) {
      line(
          "key: "
              + schema.identifierFieldIds().stream()
                  .sorted()
                  .map(this::column)
                  .collect(joining(", ", "[", "]")));
    }
    section(
        "partition_spec",
        table.spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(
                field ->
                    "- {field: %s, transform: %s}"
                        .formatted(column(field.sourceId()), text(field.transform().toString()))));
    section(
        "sort_order",
        table.sortOrder().fields().stream()
            .map(
                field ->
                    "- {field: %s%s, direction: %s, nulls: %s}"
                        .formatted(
                            column(field.sourceId()),
                            field.transform().isIdentity()
                                ? ""
                                : ", transform: " + text(field.transform().toString()),
                            Columns.fold(field.direction().name()),
                            field.nullOrder() == NullOrder.NULLS_FIRST ? "first" : "last")));
    Map<String, String> properties = new TreeMap<>(table.properties());
    properties.put(
        TableProperties.FORMAT_VERSION, Integer.toString(TableUtil.formatVersion(table)));
    Set<String> declared = Managed.declaredProperties(table.properties());
    section(
        "table_properties",
        properties.entrySet().stream()
            .filter(
                entry ->
                    declared.contains(entry.getKey())
                        || belongsInGit(entry.getKey(), entry.getValue()))
            .map(entry -> text(entry.getKey()) + ": " + text(entry.getValue())));
  }

  /** Not what is secret, would be refused, or changes by itself. */
  private static boolean belongsInGit(String key, String value) {
    try {
      PropertyRules.check(key, value);
      return !Secrets.isSecretKey(key) && !key.equals(TableProperties.DEFAULT_NAME_MAPPING);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private void fields(Types.StructType struct, String indent) {
    for (NestedField field : struct.fields()) {
      boolean deprecated = Managed.isDeprecated(field);
      String name =
          field.name().substring(deprecated ? DeclaredTable.DEPRECATED_PREFIX.length() : 0);
      if (deprecated && Columns.find(struct, name).isPresent()) {
        continue;
      }
      List<String> entries = new ArrayList<>(List.of("name: " + text(name)));
      entries.addAll(typeEntries(field));
      String value = DefaultText.of(field);
      if (value != null) {
        boolean bare =
            field.type().typeId() != Type.TypeID.STRING && value.matches("true|false|-?[\\d.]+");
        entries.add("default: " + (bare ? value : text(value)));
      }
      if (field.doc() != null && !field.doc().isEmpty()) {
        entries.add("doc: " + text(field.doc()));
      }
      if (deprecated) {
        entries.add("deprecated: true");
      }
      if (fitsOnALine(field.type())) {
        line(indent + "- {" + String.join(", ", entries) + "}");
      } else {
        line(indent + "- " + String.join("\n  " + indent, entries));
        parts(field.type(), indent + "  ");
      }
    }
  }

  private void parts(Type type, String indent) {
    if (type.isStructType()) {
      line(indent + "fields:");
      fields(type.asStructType(), indent + "  ");
    } else if (!fitsOnALine(type)) {
      for (NestedField member : type.asNestedType().fields()) {
        line(indent + member.name() + ":");
        typeEntries(member).forEach(entry -> line(indent + "  " + entry));
        parts(member.type(), indent + "  ");
      }
    }
  }

  private static List<String> typeEntries(NestedField field) {
    Type type = field.type();
    String entry =
        "type: "
            + (fitsOnALine(type) ? text(TypeText.of(type)) : Columns.fold(type.typeId().name()));
    return field.isOptional() ? List.of(entry) : List.of(entry, "nullable: false");
  }

  private static boolean fitsOnALine(Type type) {
    return !type.isNestedType()
        || (!type.isStructType()
            && type.asNestedType().fields().stream()
                .allMatch(
                    member ->
                        (member.isOptional() || member.name().equals("key"))
                            && fitsOnALine(member.type())));
  }

  private void section(String key, Stream<String> entries) {
    String body = entries.map(entry -> "\n  " + entry).collect(joining());
    if (!body.isEmpty()) {
      line(key + ":" + body);
    }
  }

  private String column(int id) {
    return text(schema.findColumnName(id));
  }

  private void line(String line) {
    yaml.append(line).append('\n');
  }

  private static String text(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    return '"'
        + Pattern.compile("[\"\\\\\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\uFFFE\\uFFFF]")
            .matcher(text)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        match.group().equals("\u007f")
                            ? "\\x7F"
                            : StringEscapeUtils.escapeJava(match.group())))
        + '"';
  }
}
