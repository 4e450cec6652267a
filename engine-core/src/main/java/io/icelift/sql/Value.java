package io.icelift.sql;

import io.icelift.watermark.Mark;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.iceberg.util.DateTimeUtil;

/** What a variable stands for. */
public sealed interface Value {
  /** The value as it appears inside a string or a name. */
  String text();

  /** The value as it appears on its own. */
  String literal(SqlSyntax syntax);

  /** A {@code --param}: a number if it is written as one, and text otherwise. */
  static Value ofParameter(String text) {
    return text.matches("-?(0|[1-9]\\d{0,17})(\\.\\d{1,18})?") ? new Numeric(text) : new Text(text);
  }

  record Text(String text) implements Value {
    @Override
    public String literal(SqlSyntax syntax) {
      return syntax.quoteText(text);
    }
  }

  record Numeric(String text) implements Value {
    @Override
    public String literal(SqlSyntax syntax) {
      // After a minus sign, another would start a comment.
      return text.startsWith("-") ? "(" + text + ")" : text;
    }
  }

  /**
   * A date, time or integer.
   *
   * @param zone the zone of the session that reads the SQL
   */
  record Point(Mark mark, ZoneId zone) implements Value {
    @Override
    public String text() {
      if (mark.kind() != Mark.Kind.INSTANT) {
        return mark.toString();
      }
      LocalDateTime local =
          LocalDateTime.ofInstant(mark.toLocalDateTime().toInstant(ZoneOffset.UTC), zone);
      return new Mark(Mark.Kind.LOCAL_TIME, DateTimeUtil.microsFromTimestamp(local)).toString();
    }

    @Override
    public String literal(SqlSyntax syntax) {
      return switch (mark.kind()) {
        case INTEGER -> new Numeric(text()).literal(syntax);
        case DATE -> "DATE '" + text() + "'";
        case LOCAL_TIME ->
            (syntax == SqlSyntax.SPARK ? "TIMESTAMP_NTZ '" : "TIMESTAMP '") + text() + "'";
        case INSTANT ->
            switch (syntax) {
              case SPARK -> "TIMESTAMP '" + mark + "'";
              case TRINO -> "TIMESTAMP '" + mark.toString().replace("Z", " UTC") + "'";
              case MYSQL -> "TIMESTAMP '" + text() + "'";
              case STANDARD ->
                  "TIMESTAMP WITH TIME ZONE '" + mark.toString().replace("Z", "+00:00") + "'";
            };
      };
    }
  }

  /** A name that Icelift chose. */
  record Name(String text) implements Value {
    @Override
    public String literal(SqlSyntax syntax) {
      return text;
    }
  }
}
