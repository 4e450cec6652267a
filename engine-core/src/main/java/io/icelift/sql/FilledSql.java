package io.icelift.sql;

import java.util.List;

/** SQL with its variables filled in, and where their values stand. */
public record FilledSql(String text, List<Place> places) {
  public FilledSql {
    places = List.copyOf(places);
  }

  /**
   * The token that holds a variable's value.
   *
   * @param start in code points, as SQL parsers count
   * @param end exclusive
   */
  public record Place(String variable, int start, int end) {}
}
