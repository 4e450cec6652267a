package io.icelift.jdbc.dialect;

import io.icelift.error.Fault;
import io.icelift.jdbc.value.ValueReader;
import io.icelift.sql.SqlSyntax;
import io.icelift.watermark.Mark;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/** A kind of database. The defaults are what JDBC and standard SQL give. */
public interface Dialect extends Serializable {
  /** The dialect for a URL, with connections that show times in the business zone. */
  static Dialect of(String url, ZoneId businessZone) {
    if (SqlSyntax.ofJdbcUrl(url) == SqlSyntax.MYSQL) {
      return new MySqlDialect(
          businessZone.getRules().getOffset(Instant.now()),
          businessZone.getRules().nextTransition(Instant.parse("2000-01-01T00:00:00Z")) != null,
          url.startsWith("jdbc:mariadb:"));
    }
    if (url.startsWith("jdbc:postgresql:")) {
      return new PostgresDialect(businessZone);
    }
    return url.startsWith("jdbc:h2:") ? new H2Dialect(businessZone) : new StandardDialect();
  }

  Catalog catalog();

  /** Driver properties that replace the user's. An empty value restores the driver's default. */
  default Map<String, String> fixedProperties() {
    return Map.of();
  }

  /** Makes a new connection read-only, and independent of the server's and the JVM's defaults. */
  void prepare(Queries queries) throws SQLException;

  /** Asks the server, from another thread, to stop the statement. */
  default void interrupt(Connection connection, Statement statement) throws SQLException {
    statement.cancel();
  }

  /**
   * Whether connections keep to one offset although the business zone has had others since 2000.
   */
  default boolean missesClockChanges() {
    return false;
  }

  /** Whether rows come one by one; else they are fetched in batches, inside a transaction. */
  default boolean streamsRows() {
    return false;
  }

  /** What to select so that the driver gives the reader what it expects. */
  default String select(String sql, ValueReader reader) {
    return sql;
  }

  /** The largest value of an expression, in a form that the expression's reader can read. */
  default String largest(String sql) {
    return "MAX(" + sql + ")";
  }

  /** A literal for a date or time; empty if it lies outside the years that a column can hold. */
  Optional<String> literal(Mark value);

  /**
   * Two select items: the server's time in seconds since 1970, and the offset of its own zone in
   * seconds or NULL. Empty where there is no way to ask.
   */
  default Optional<String> clock() {
    return Optional.empty();
  }

  default OpenWrites openWrites(Queries queries) throws SQLException {
    return new OpenWrites(Instant.now(), null);
  }

  /** The fault that a vendor's error code stands for, where its SQLSTATE does not tell. */
  default Optional<Fault> fault(SQLException failure) {
    return Optional.empty();
  }

  default Splitting splitting() {
    return Splitting.NONE;
  }

  /** What a database offers for reading one table over several connections. */
  enum Splitting {
    NONE,
    /** Steps along the primary key with LIMIT and OFFSET. */
    KEY_INDEX,
    /** PostgreSQL's TABLESAMPLE and exported snapshots. */
    SAMPLES_AND_SNAPSHOTS
  }
}
