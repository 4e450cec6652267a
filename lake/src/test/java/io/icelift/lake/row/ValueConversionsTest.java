package io.icelift.lake.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueConversionsTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  /** Takes and gives values as text. */
  private static String convert(String from, String value, String to, boolean asked) {
    Type source = Types.fromPrimitiveString(from);
    Type target = Types.fromPrimitiveString(to);
    Object input =
        from.equals("string")
            ? value
            : ValueConversions.explicit(Types.StringType.get(), source, BERLIN)
                .orElseThrow()
                .apply(value);
    UnaryOperator<Object> conversion =
        asked
            ? ValueConversions.explicit(source, target, BERLIN).orElseThrow()
            : ValueConversions.implicit(source, target);
    Object output = conversion.apply(input);
    assertThat(output).isInstanceOf(target.typeId().javaClass());
    return ValueConversions.text(output, target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "long | 7 | int | false | 7",
        "int | 7 | decimal(5,2) | false | 7.00",
        "decimal(9,4) | 1.5 | decimal(3,1) | false | 1.5",
        "float | 0.5 | double | false | 0.5",
        "decimal(30,25) | 0.1000000000000000000000001 | double | true | 0.1",
        "int | 1 | boolean | true | true",
        "string | 1e3 | long | true | 1000",
        "string | 20240229 | date | true | 2024-02-29",
        "timestamp | 2024-07-01 12:00 | timestamptz | true | 2024-07-01 10:00:00Z",
        "timestamptz | 2024-01-01 23:00Z | date | true | 2024-01-02",
        "date | 1000-03-01 | string | true | 1000-03-01",
        "string | 客户 | binary | true | 客户",
      })
  void keepsWhatAValueSays(String from, String value, String to, boolean asked, String expected) {
    assertThat(convert(from, value, to, asked)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "long | 5000000000 | int | false",
        "long | 9007199254740993 | double | false",
        "double | 0.1 | float | false",
        "decimal(9,4) | 1.25 | decimal(9,1) | true",
        "int | 1000 | decimal(5,3) | true",
        "double | 1e300 | float | true",
        "string | 1e999999999 | decimal(38,0) | true",
        "int | 3 | boolean | true",
        "string | 2024-02-30 | date | true",
        "string | 2024-02-01 10:00 | date | true",
        "string | 2024-02-01 10:00:00.0000001 | timestamp | true",
        "timestamp | 2024-03-31 02:30 | timestamptz | true",
        "string | 2024-03-31 02:30 | timestamptz | true",
      })
  void refusesAValueThatWouldChange(String from, String value, String to, boolean asked) {
    assertThatThrownBy(() -> convert(from, value, to, asked))
        .isInstanceOfAny(ArithmeticException.class, IllegalArgumentException.class);
  }
}
