package io.icelift.console.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** Addresses of pages. Codes go in the query string, as they may hold any character. */
public final class Links {
  private Links() {}

  /** Takes names and values in turn, and leaves out a null value. */
  public static String to(String path, @Nullable Object... query) {
    StringBuilder address = new StringBuilder(path);
    for (int i = 0; i < query.length; i += 2) {
      Object value = query[i + 1];
      if (value != null) {
        address
            .append(address.length() == path.length() ? '?' : '&')
            .append(query[i])
            .append('=')
            .append(URLEncoder.encode(value.toString(), UTF_8));
      }
    }
    return address.toString();
  }

  public static String task(String mainCode) {
    return to("/task", "main", mainCode);
  }

  public static String sub(String mainCode, String subCode) {
    return to("/sub", "main", mainCode, "sub", subCode);
  }

  public static String run(String runId) {
    return to("/run", "id", runId);
  }

  public static String table(String name) {
    return to("/table", "name", name);
  }

  /** What a version changed. */
  public static String version(String mainCode, long version) {
    return to("/diff", "main", mainCode, "to", version);
  }
}
