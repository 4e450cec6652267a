package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a source database of its own, and so a namespace. */
abstract class LoadTestBase {
  ScratchDatabase source;

  @AfterEach
  void dropSource() {
    FaultyCatalog.heal();
    if (source != null) {
      source.close();
    }
  }

  /** A job for an empty table {@code orders (id, status, ts)} whose key is id. */
  Job orders(Server server) {
    return table(
        server, "orders", "id INT PRIMARY KEY, status VARCHAR(20), ts " + zoneless(server));
  }

  Job table(Server server, String name, String columns) {
    if (source == null) {
      source = server.newDatabase();
    }
    source.execute("CREATE TABLE " + name + " (" + columns + ")");
    return new Job(source, name);
  }

  static String zoneless(Server server) {
    return server == Server.MYSQL ? "DATETIME(6)" : "TIMESTAMP(6)";
  }

  /** A literal for a time on one day long past. */
  static String at(String time) {
    return "'2024-05-01 " + time + "'";
  }

  void assertEqualsSource(Job job, String table, String columns) {
    assertThat(job.rows(columns))
        .containsExactlyInAnyOrderElementsOf(source.query("SELECT " + columns + " FROM " + table));
  }

  static AbstractThrowableAssert<?, ?> assertFails(
      Fault fault, ThrowableAssert.ThrowingCallable work) {
    return assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            IceliftException.class,
            failure -> assertThat(failure.fault()).as(failure.getMessage()).isEqualTo(fault));
  }
}
