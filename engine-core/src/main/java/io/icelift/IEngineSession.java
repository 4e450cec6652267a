package io.icelift;

import io.icelift.error.IceliftException;

/** One sub-task's access to the engine. Failures surface as {@link IceliftException}. */
public interface IEngineSession {
  /** Where to find this work in the engine: the Spark application id. */
  String identifier();

  /** Runs one statement as written, after filling in its variables. No load guarantee applies. */
  void execute(String sql);

  /**
   * Loads the config's target from its source through the transform: data, schema change and
   * watermark appear in one commit, or not at all.
   */
  LoadResult load(EtlSubTaskConfig config, Transform transform);
}
