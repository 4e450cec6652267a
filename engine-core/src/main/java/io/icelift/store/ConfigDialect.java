package io.icelift.store;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.ibatis.session.TransactionIsolationLevel;

/** The servers that can hold the config tables, and the little SQL in which they differ. */
public enum ConfigDialect {
  MYSQL(
      "jdbc:mysql:",
      "REPLACE",
      "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(3)) DIV 1000)",
      TransactionIsolationLevel.REPEATABLE_READ),
  // Under REPEATABLE READ, H2 takes its snapshot table by table.
  H2(
      "jdbc:h2:",
      "MERGE",
      "CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)",
      TransactionIsolationLevel.SERIALIZABLE);

  private final String urlPrefix;
  private final String upsert;
  private final String epochMillis;
  private final TransactionIsolationLevel snapshotIsolation;

  ConfigDialect(
      String urlPrefix,
      String upsert,
      String epochMillis,
      TransactionIsolationLevel snapshotIsolation) {
    this.urlPrefix = urlPrefix;
    this.upsert = upsert;
    this.epochMillis = epochMillis;
    this.snapshotIsolation = snapshotIsolation;
  }

  static ConfigDialect ofUrl(String url) {
    return Stream.of(values())
        .filter(dialect -> url.startsWith(dialect.urlPrefix))
        .findFirst()
        .orElseThrow(
            () ->
                new IceliftException(
                    Fault.USAGE,
                    "The config database must be MySQL or H2, but config_db.url is "
                        + url
                        + ". Give a URL that starts with jdbc:mysql: or jdbc:h2:."));
  }

  /** What the mappers' statements refer to. */
  Properties sqlFragments() {
    Properties fragments = new Properties();
    fragments.setProperty("upsert", upsert);
    fragments.setProperty("now", epochMillis);
    return fragments;
  }

  TransactionIsolationLevel snapshotIsolation() {
    return snapshotIsolation;
  }

  /** Driver properties, but for those that the URL sets. */
  Properties driverDefaults(String url) {
    Properties properties = new Properties();
    if (this == MYSQL) {
      Map.of(
              "connectTimeout",
              "10000",
              "socketTimeout",
              "30000",
              "rewriteBatchedStatements",
              "true",
              "useLocalSessionState",
              "true",
              "tinyInt1isBit",
              "false")
          .forEach(
              (key, value) -> {
                if (!url.contains(key + "=")) {
                  properties.setProperty(key, value);
                }
              });
    }
    return properties;
  }
}
