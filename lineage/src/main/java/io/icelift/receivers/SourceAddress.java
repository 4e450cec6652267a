package io.icelift.receivers;

import io.icelift.config.Datasource;
import io.icelift.config.Datasources;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.lineage.Dataset;
import io.openlineage.client.utils.DatasetIdentifier;
import io.openlineage.client.utils.jdbc.JdbcDatasetUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a datasource's table is, by its JDBC URL.
 *
 * @param server as OpenLineage writes it, such as {@code mysql://db:3306}
 * @param database null for MySQL, whose databases are schemas
 * @param path the schema, where that is known, and the table
 */
record SourceAddress(String server, @Nullable String database, List<String> path) {

  /** Empty unless a sound datasource has the table. */
  static Optional<SourceAddress> of(Dataset table, Datasources datasources) {
    try {
      return datasources.find(table.system()).map(datasource -> of(table.path(), datasource));
    } catch (IceliftException e) {
      return Optional.empty();
    }
  }

  private static SourceAddress of(List<String> name, Datasource datasource) {
    DatasetIdentifier located =
        JdbcDatasetUtils.getDatasetIdentifier(
            datasource.jdbcUrl(), new ArrayList<String>(), new Properties());
    String server = Secrets.redact(located.getNamespace());
    String database = located.getName().isEmpty() ? null : Secrets.redactUrls(located.getName());
    boolean mysql = server.startsWith("mysql:") || server.startsWith("mariadb:");
    // Only a table that could not be looked up comes without its schema.
    String usualSchema = mysql ? database : server.startsWith("postgres:") ? "public" : null;
    return new SourceAddress(
        server,
        mysql ? null : database,
        name.size() == 1 && usualSchema != null ? List.of(usualSchema, name.get(0)) : name);
  }

  String fullName() {
    return String.join(".", Stream.concat(Stream.ofNullable(database), path.stream()).toList());
  }
}
