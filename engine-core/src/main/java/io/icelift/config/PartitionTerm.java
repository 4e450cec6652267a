package io.icelift.config;

/**
 * One term of {@code partition_by}.
 *
 * @param width the number of buckets or the truncation width; 0 for the other kinds
 */
public record PartitionTerm(Kind kind, String column, int width) {
  public enum Kind {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    BUCKET,
    TRUNCATE
  }
}
