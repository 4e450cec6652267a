package io.icelift.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.error.Excerpts;

/** A value that its Iceberg type cannot hold. It has no stack trace: a table may hold millions. */
public final class InvalidValue extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_SHOWN = 60;

  InvalidValue(String description) {
    super(description, null, false, false);
  }

  static InvalidValue of(byte[] text, int from, int to, String reason) {
    return of(new String(text, from, to - from, UTF_8), reason);
  }

  static InvalidValue of(Object value, String reason) {
    String text = value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
    String shown = Excerpts.cut(text, LONGEST_SHOWN);
    return new InvalidValue("'" + shown + "', which " + reason);
  }
}
