package io.icelift.benchmarks;

import static java.util.Objects.requireNonNull;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.Transform;
import io.icelift.config.Datasource;
import io.icelift.config.SourceRef;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Set;

/** Plays many nights in one process: changes a table, loads the change, and again. */
public final class Nights implements SubTaskProcessor {
  @Override
  public boolean match(EtlSubTaskConfig config) {
    return false;
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("nights", "change");
  }

  /** The option {@code change} is an UPDATE in which NIGHT stands for the night's number. */
  @Override
  public void execute(IEngineSession session, EtlSubTaskConfig config) throws SQLException {
    Datasource source = ((SourceRef.Database) requireNonNull(config.source())).datasource();
    Map<String, Object> options = config.options().others();
    try (Connection connection =
            DriverManager.getConnection(source.jdbcUrl(), source.username(), source.password());
        Statement statement = connection.createStatement()) {
      for (int night = 1; night <= (Integer) requireNonNull(options.get("nights")); night++) {
        statement.execute(
            String.valueOf(options.get("change")).replace("NIGHT", Integer.toString(night)));
        session.load(config, Transform.copy());
      }
    }
  }
}
