package io.icelift.config;

import java.time.Duration;

/**
 * How far before its watermark a window starts.
 *
 * @param time for a date or time watermark
 * @param values for an integer watermark
 */
public record Lookback(Duration time, long values) {
  public static final Lookback DEFAULT = new Lookback(Duration.ofMinutes(5), 0);
}
