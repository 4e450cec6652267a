package io.icelift.cli.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The size of a terminal, in characters. */
record Screen(int rows, int columns) {
  private static final Pattern SIZE = Pattern.compile("([1-9]\\d*) ([1-9]\\d+)\\s*");

  /** Empty unless standard error is a terminal that can move its cursor. */
  static Optional<Screen> ofStandardError() {
    if (System.getenv().getOrDefault("TERM", "dumb").equals("dumb")) {
      return Optional.empty();
    }
    // System.console() knows neither standard error nor the size.
    ProcessBuilder stty =
        new ProcessBuilder("sh", "-c", "test -t 2 && stty size <&2 2>/dev/null")
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    try (InputStream output = stty.start().getInputStream()) {
      Matcher size = SIZE.matcher(new String(output.readAllBytes(), US_ASCII));
      return size.matches()
          ? Optional.of(
              new Screen(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2))))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
