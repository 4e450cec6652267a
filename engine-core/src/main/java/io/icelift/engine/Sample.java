package io.icelift.engine;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A few rows for people to read.
 *
 * @param rows each cell is null, a Boolean, a Number or a String
 */
public record Sample(List<String> columns, List<List<@Nullable Object>> rows)
    implements Serializable {
  public static final Sample NONE = new Sample(List.of(), List.of());

  public Sample {
    columns = List.copyOf(columns);
    rows = List.copyOf(rows);
  }
}
