package io.icelift.store;

/** H2 creates a database that it does not find. */
public final class H2Urls {
  private H2Urls() {}

  /** A URL that fails instead. Those of other databases stay as they are. */
  public static String existingOnly(String url) {
    return url.matches("(?is)jdbc:h2:(?!mem:|.*;IFEXISTS=).*")
        ? url.replaceFirst(";?$", ";IFEXISTS=TRUE")
        : url;
  }
}
