package io.icelift.engine;

/**
 * A target that has been compared with its source. Publishing it makes the repair, if one was
 * planned.
 */
public interface Comparison extends StagedLoad {
  Differences differences();
}
