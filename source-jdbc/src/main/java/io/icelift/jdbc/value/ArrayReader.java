package io.icelift.jdbc.value;

import java.io.ByteArrayOutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a one-dimensional PostgreSQL array from its text, such as <code>{1,NULL,"a b"}</code>. */
public record ArrayReader(TextReader element, char delimiter) implements ValueReader {
  private static final byte[] NULL = {'N', 'U', 'L', 'L'};

  @Override
  public @Nullable Object read(ResultSet results, int column) throws SQLException {
    byte[] text = results.getBytes(column);
    return text == null ? null : parse(text);
  }

  List<@Nullable Object> parse(byte[] text) {
    if (text[0] != '{') {
      throw InvalidValue.of(text, "is an array that does not start at 1");
    }
    if (text[1] == '{') {
      throw InvalidValue.of(text, "is an array of more than one dimension");
    }
    List<@Nullable Object> values = new ArrayList<>();
    int end = text.length - 1;
    for (int at = 1; at < end; at++) {
      if (text[at] == '"') {
        ByteArrayOutputStream unescaped = new ByteArrayOutputStream();
        while (text[++at] != '"') {
          unescaped.write(text[at] == '\\' ? text[++at] : text[at]);
        }
        at++;
        values.add(element.parse(unescaped.toByteArray()));
      } else {
        int start = at;
        while (at < end && text[at] != delimiter) {
          at++;
        }
        byte[] bare = Arrays.copyOfRange(text, start, at);
        values.add(Arrays.equals(bare, NULL) ? null : element.parse(bare));
      }
    }
    return values;
  }
}
