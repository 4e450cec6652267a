package io.icelift.engine;

import io.icelift.lineage.Dataset;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source table that has been looked up. */
public interface SourceTable {
  SourceDescription description();

  /** Whether its rows may have a key even where the description names none. */
  default boolean mayHideKey() {
    return false;
  }

  /** The tables behind it, as lineage names them. */
  List<Dataset> datasets();

  /**
   * Looks at how far the source has got, before any row is read.
   *
   * @param column a date, timestamp or integer column, as spelt in the description
   * @param window the rows that will be read; it has no upper bound
   * @param previous the watermark of the last load, if any
   */
  Observation observe(String column, Window window, @Nullable Watermark previous);
}
