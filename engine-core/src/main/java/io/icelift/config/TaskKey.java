package io.icelift.config;

import java.io.Serializable;

/** Names a sub-task, and so the state that it keeps with its target. */
public record TaskKey(String mainCode, String subCode) implements Serializable {
  @Override
  public String toString() {
    return mainCode + "/" + subCode;
  }
}
