package io.icelift.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskerTest {
  private static final MaskKey KEY = new MaskKey("Jefe");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      PHONE     | 13812345678          | 138****5678
      PHONE     | +86 138 1234 5678    | +86**********5678
      PHONE     | 2025550123           | ******0123
      PHONE     | 1234567              | *******
      PHONE     | ''                   | ''
      PHONE     | 😀一二三四五六七八九😀 | 😀一二****七八九😀
      ID_NUMBER | 11010119900307123X   | 110***********123X
      ID_NUMBER | E12345678            | *******78
      ID_NUMBER | 张三                  | **
      EMAIL     | ann@example.com      | a***@example.com
      EMAIL     | al@example.com       | ***@example.com
      EMAIL     | 😀一二@x.cn           | 😀***@x.cn
      EMAIL     | ann@x.com, bob@y.com | a***@y.com
      EMAIL     | ann@x.com (Ann Lee)  | ***
      EMAIL     | ann@例子.cn           | ***
      EMAIL     | ann@                 | ***
      EMAIL     | ann                  | ***
      EMAIL     | ''                   | ''
      """)
  void showsOnlyTheEnds(Mask mask, String clear, String masked) {
    Masker masker = new Masker(mask, Types.StringType.get(), null);
    // A reader's buffer may be longer than its text.
    Utf8 reused = new Utf8(clear + "@tail.com").setByteLength(clear.getBytes(UTF_8).length);

    assertThat(masker.apply(reused)).hasToString(masked);
    assertThat(masker.apply(clear)).hasToString(masked);
    assertThat(masker.apply(null)).isNull();
  }

  @Test
  void hashesAsRfc4231Does() {
    assertThat(hash("what do ya want for nothing?", Types.StringType.get()))
        .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
  }

  @Test
  void hashesOtherTypesAsTheirText() {
    Type text = Types.StringType.get();

    assertThat(hash(-5, Types.IntegerType.get())).isEqualTo(hash("-5", text));
    assertThat(hash(new BigDecimal("0.00000010"), Types.DecimalType.of(9, 8)))
        .isEqualTo(hash("0.00000010", text));
    assertThat(hash(1, Types.DateType.get())).isEqualTo(hash("1970-01-02", text));
    assertThat(hash(ByteBuffer.wrap("abc".getBytes(UTF_8), 1, 2), Types.BinaryType.get()))
        .isEqualTo(hash("bc", text));
  }

  private static String hash(Object value, Type type) {
    return String.valueOf(new Masker(Mask.HASH, type, KEY).apply(value));
  }
}
