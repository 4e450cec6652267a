package io.icelift.config;

/** Names a sub-task, and so the state that it keeps with its target. */
public record TaskKey(String mainCode, String subCode) {
  @Override
  public String toString() {
    return mainCode + "/" + subCode;
  }
}
