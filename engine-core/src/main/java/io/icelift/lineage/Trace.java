package io.icelift.lineage;

import java.util.List;

/**
 * What a sub-task was seen to do.
 *
 * @param sql as written, so without the values of variables
 */
public record Trace(List<Flow> flows, List<String> sql) {
  public static final Trace NONE = new Trace(List.of(), List.of());

  public Trace {
    flows = List.copyOf(flows);
    sql = List.copyOf(sql);
  }
}
