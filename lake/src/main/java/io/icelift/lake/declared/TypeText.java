package io.icelift.lake.declared;

import static java.util.stream.Collectors.joining;

import io.icelift.error.Suggestions;
import io.icelift.load.Columns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Types as table files write them: {@code bigint}, {@code map<string, list<decimal(9,2)>>}. */
public final class TypeText {
  private static final int DEEPEST = 20;
  private static final Pattern WORD =
      Pattern.compile("\\s*(\\w+)\\s*(?:[(\\[]([^()\\[\\]]*)[)\\]])?\\s*");
  private static final Pattern FIELD = Pattern.compile("\\s*(?:`([^`]+)`|([^\\s:,<>`]+))\\s*:?");
  private static final Pattern NOT_NULL = Pattern.compile("(?i)\\s*not\\s+null\\s*");

  /** Iceberg's name for each of ours. As in Spark, a plain timestamp is an instant. */
  private static final Map<String, String> NAMES =
      names(
          "boolean=boolean bool",
          "int=int integer smallint tinyint",
          "long=long bigint",
          "float=float real",
          "double=double",
          "decimal=decimal numeric",
          "date=date",
          "time=time",
          "timestamptz=timestamp timestamptz timestamp_ltz",
          "timestamp=timestamp_ntz",
          "timestamptz_ns=timestamp_ns timestamptz_ns",
          "timestamp_ns=timestamp_ntz_ns",
          "string=string varchar char text",
          "uuid=uuid",
          "fixed=fixed",
          "binary=binary varbinary",
          "variant=variant",
          "unknown=unknown",
          "geometry=geometry",
          "geography=geography",
          "struct=struct",
          "list=list array",
          "map=map");

  private final String text;
  private final TypeUtil.NextID ids;
  private int at;

  private TypeText(String text, TypeUtil.NextID ids) {
    this.text = text;
    this.ids = ids;
  }

  /** Throws an {@link IllegalArgumentException} that says what to write instead. */
  static Type parse(String text, TypeUtil.NextID ids) {
    TypeText parser = new TypeText(text, ids);
    Type type = parser.type(1);
    if (parser.at < text.length()) {
      throw parser.unreadable();
    }
    return type;
  }

  /** What {@link #parse} reads back, but for docs and for what is required inside. */
  public static String of(Type type) {
    return switch (type.typeId()) {
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC() ? "timestamp" : "timestamp_ntz";
      case TIMESTAMP_NANO ->
          ((Types.TimestampNanoType) type).shouldAdjustToUTC()
              ? "timestamp_ns"
              : "timestamp_ntz_ns";
      case DECIMAL -> type.toString().replace(" ", "");
      case STRUCT ->
          type.asStructType().fields().stream()
              .map(field -> field.name() + ": " + of(field.type()))
              .collect(joining(", ", "struct<", ">"));
      case LIST -> "list<" + of(type.asListType().elementType()) + ">";
      case MAP ->
          "map<" + of(type.asMapType().keyType()) + ", " + of(type.asMapType().valueType()) + ">";
      default -> type.toString();
    };
  }

  private Type type(int depth) {
    if (depth > DEEPEST) {
      throw new IllegalArgumentException(
          "nested more than " + DEEPEST + " deep. Flatten the type.");
    }
    Matcher word = take(WORD);
    String name = NAMES.get(Columns.fold(word.group(1)));
    if (name == null) {
      throw new IllegalArgumentException(
          "'"
              + word.group(1)
              + "' is not a type. "
              + (word.group(1).equalsIgnoreCase("datetime")
                  ? "Write timestamp for an instant, or timestamp_ntz for a time without a zone."
                  : Suggestions.forName(word.group(1), NAMES.keySet())));
    }
    if (!Set.of("struct", "list", "map").contains(name)) {
      return primitive(name, word.group(2));
    }
    expect('<');
    Type type;
    if (name.equals("struct")) {
      type = struct(depth);
    } else if (name.equals("list")) {
      type = Types.ListType.ofOptional(ids.get(), type(depth + 1));
    } else {
      Type key = type(depth + 1);
      expect(',');
      type = Types.MapType.ofOptional(ids.get(), ids.get(), key, type(depth + 1));
    }
    expect('>');
    return type;
  }

  private Type struct(int depth) {
    List<NestedField> fields = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    do {
      Matcher field = take(FIELD);
      String name = Objects.requireNonNullElse(field.group(1), field.group(2));
      if (!seen.add(Columns.fold(name))) {
        throw new IllegalArgumentException(
            "two fields are named " + name + ", ignoring case. Rename one.");
      }
      NestedField.Builder builder =
          NestedField.optional(name).withId(ids.get()).ofType(type(depth + 1));
      Matcher notNull = NOT_NULL.matcher(text).region(at, text.length());
      if (notNull.lookingAt()) {
        at = notNull.end();
        builder.asRequired();
      }
      fields.add(builder.build());
    } while (skip(','));
    return Types.StructType.of(fields);
  }

  private static Type primitive(String name, @Nullable String arguments) {
    String sizes = arguments == null ? "" : arguments.replaceAll("\\s", "");
    switch (name) {
      case "decimal" -> {
        Matcher size = Pattern.compile("(\\d{1,2})(?:,(\\d{1,2}))?").matcher(sizes);
        int precision = size.matches() ? Integer.parseInt(size.group(1)) : 0;
        int scale = precision == 0 || size.group(2) == null ? 0 : Integer.parseInt(size.group(2));
        if (precision < 1 || precision > 38 || scale > precision) {
          throw new IllegalArgumentException(
              "write a decimal with a precision from 1 to 38 and a scale up to that, like \"decimal(18,2)\".");
        }
        return Types.DecimalType.of(precision, scale);
      }
      case "fixed" -> {
        if (!sizes.matches("[1-9]\\d{0,5}")) {
          throw new IllegalArgumentException(
              "write fixed with its length in bytes, like \"fixed[16]\".");
        }
        return Types.FixedType.ofLength(Integer.parseInt(sizes));
      }
      case "geometry", "geography" -> {
        return Types.fromTypeName(arguments == null ? name : name + "(" + arguments + ")");
      }
      default -> {
        if (arguments != null && !(name.equals("string") && sizes.matches("\\d+"))) {
          throw new IllegalArgumentException("this type takes no size. Remove the brackets.");
        }
        return Types.fromTypeName(name);
      }
    }
  }

  private Matcher take(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      throw unreadable();
    }
    at = matcher.end();
    return matcher;
  }

  private boolean skip(char symbol) {
    if (at == text.length() || text.charAt(at) != symbol) {
      return false;
    }
    do {
      at++;
    } while (at < text.length() && Character.isWhitespace(text.charAt(at)));
    return true;
  }

  private void expect(char symbol) {
    if (!skip(symbol)) {
      throw unreadable();
    }
  }

  private IllegalArgumentException unreadable() {
    return new IllegalArgumentException(
        "cannot read the type at character "
            + (at + 1)
            + ". Write it like long, \"decimal(18,2)\", list<string>, \"map<string, int>\" or \"struct<a: int, b: string>\".");
  }

  private static Map<String, String> names(String... lines) {
    Map<String, String> names = new HashMap<>();
    for (String line : lines) {
      String[] sides = line.split("=");
      Arrays.stream(sides[1].split(" ")).forEach(alias -> names.put(alias, sides[0]));
    }
    return Map.copyOf(names);
  }
}
