package io.icelift.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.Datasources;
import io.icelift.config.MainTask.EngineType;
import io.icelift.config.SourceRef;
import io.icelift.config.TaskKey;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Cancellation;
import io.icelift.engine.EngineTask;
import io.icelift.engine.Observation;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Trino;
import io.icelift.watermark.Window;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenWritesTest extends SiteTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"shop", "pg"})
  void trinoSeesHowLongAWriteHasBeenOpen(String catalog) throws SQLException {
    String table = "late_" + open(EngineType.TRINO).source.name();
    ScratchDatabase source = catalog.equals("pg") ? Trino.database() : site.source;
    source.execute(
        "CREATE TABLE " + table + " (id INT PRIMARY KEY)", "INSERT INTO " + table + " VALUES (2)");
    Datasources all = site.engine().datasources(site.store.datasources());
    SourceRef inOtherCase =
        new SourceRef.Database(
            all.find(catalog).orElseThrow(), List.of(table.toUpperCase(Locale.ROOT)));
    try (EngineTask task = site.engine().open(new TaskKey("m", "late"), all, new Cancellation());
        Connection writer = source.connect();
        Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      statement.execute("INSERT INTO " + table + " VALUES (1)");
      Observation.Database seen =
          (Observation.Database)
              task.source(inOtherCase, TaskOptions.defaults())
                  .observe("id", new Window("id", null, null), null);
      assertThat(seen.largest()).hasToString("2");
      assertThat(seen.oldestTransaction()).isPositive();
    } finally {
      source.execute("DROP TABLE " + table);
    }
  }
}
